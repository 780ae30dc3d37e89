//go:build unix

package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"

	"example.org/gridmatch/internal/testkit/need"
)

var (
	buildDir string
	build    sync.Once
	buildErr error
)

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(buildDir) }()
	m.Run()
}

// student returns the command that runs testdata/student.c with some switches.
func student(t testing.TB, switches string) string {
	t.Helper()
	compiler := need.Program(t, "cc")
	build.Do(func() {
		if buildDir, buildErr = os.MkdirTemp("", "student-"); buildErr != nil {
			return
		}
		output, err := exec.Command(compiler, "-o", filepath.Join(buildDir, "student"), "testdata/student.c").CombinedOutput()
		if err != nil {
			buildErr = fmt.Errorf("%w: %s", err, output)
		}
	})
	if buildErr != nil {
		t.Fatal(buildErr)
	}
	return shellquote.Join(filepath.Join(buildDir, "student")) + " " + switches
}

// markStudent has no limit on the clock, which is the only one that a busy machine uses up.
func markStudent(t *testing.T, switches string, adjust ...func(*limits)) Result {
	t.Helper()
	within := standardLimits
	within.clock = time.Hour
	for _, f := range adjust {
		f(&within)
	}
	result := mark(t.Context(), student(t, switches), within)
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	result.Program = "student"
	return result
}

// verdicts has a letter for each part: it holds (.), is wrong (X) or was not tried (?).
// A space comes before those that carry no points.
func verdicts(r Result) (text string) {
	for part, f := range r.findings {
		if Part(part) == Reset {
			text += " "
		}
		switch {
		case f == nil:
			text += "."
		case f.untried:
			text += "?"
		default:
			text += "X"
		}
	}
	return text
}

type example struct {
	switches string
	score    int
	verdicts string // moves, undo, undo at the start, finish; r, x, sizes
	says     string
}

func (e example) hold(t *testing.T, r Result) {
	t.Helper()
	report := strings.Join(r.Report(), "\n")
	said := slices.ContainsFunc(strings.Split(e.says, "|"), func(words string) bool {
		return strings.Contains(strings.Join(strings.Fields(report), " "), words)
	})
	if r.Score() != e.score || verdicts(r) != e.verdicts || !said || (r.Problem() == "") != (e.score == fullMarks) {
		t.Errorf("got %d and %q, want %d, %q and the words %q:\n%s", r.Score(), verdicts(r), e.score, e.verdicts, e.says, report)
	}
	for _, line := range r.Report() {
		if len([]rune(line)) > pageWidth {
			t.Errorf("this line would wrap: %s", line)
		}
	}
}

var examples = []example{
	// Styles.
	{"", 55, ".... ...", ""},
	{"digits", 55, ".... ...", ""},
	{"digits one-size", 55, ".... ..X", "first board is 8x10"},
	{"no-flush colour banner", 55, ".... ...", ""},
	{"wide dots unbuffered", 55, ".... ...", ""},
	{"tight chatty", 55, ".... ...", ""},
	{"tabs no-seed", 55, ".... ...", ""},
	{"skewed late-prompt", 55, ".... ...", ""},
	{"pauses", 55, ".... ...", ""},
	{"stiff-second", 55, ".... ...", ""},
	{"asks-name shrinks", 55, ".... ...", ""},

	// Moves.
	{"diagonal", 35, "X... ..?", "touch diagonally"},
	{"pairs", 35, "X... ..?", "a group of only 2 changed the board"},
	{"fours", 35, "X... ..?", "exactly 3 was not cleared"},
	{"no-fall", 35, "X... ..?", "did not fall"},
	{"small-fall", 35, "X... ..?", "did not fall"},
	{"columns-stay", 35, "X... ..?", "columns did not close up"},
	{"one-column", 35, "X... ..?", "columns did not close up"},
	{"wraps", 35, "X... ..?", ""},
	{"close-crash", 35, "X... ..?", "crashed (segmentation fault)"},
	{"refusal-counts", 35, "X... ..?", "changed the move number"},
	{"refusal-clears", 35, "X... ..?", "may have changed one"},
	{"move-crash", 10, "X?.? ..?", "NULL or deleted pointer"},
	{"garbled", 0, "???? ..?", "unreadable"},

	// Undo.
	{"forgets-number", 40, ".X.. ...", "the move number is 6, and should be 5|the move number is 5, and should be 4"},
	{"late-prompt forgets-number", 40, ".X.. ...", "the move number is"},
	{"one-deep", 40, ".X.. ...", "did not go further back"},
	{"three-deep", 40, ".X.. ...", "did not go"},
	{"no-undo", 40, ".X.. ...", "u printed no board"},
	{"no-number", 40, ".X.. ...", "no move number"},
	{"refusal-pushes", 40, ".X.. ...", "A node is added for every input"},
	{"small-node", 40, ".X.. ...", "first board's size"},
	{"small-node stiff-second", 40, ".X.. ...", "first board's size"},

	// Undo at the start.
	{"start-silent", 45, "..X. ...", "prints no message"},
	{"start-silent chatty", 45, "..X. ...", "prints no message"},
	{"start-crash", 45, "..X. ...", "after u at the start, the program crashed"},
	{"start-counts", 45, "..X. ...", "changed the move number from 1 to 0"},

	// The finish.
	{"no-finish", 45, "...X ..?", "no move is left"},
	{"finish-pairs", 45, "...X ..?", "no move is left"},
	{"game-over", 45, "...X ..?", "without the message"},
	{"finish-exits", 45, "...X ..?", "ended, with exit status 0"},
	{"finish-crash", 45, "...X ..?", "at the end of a game, the program crashed"},
	{"finish-waits", 45, "...X ..?", "not followed by a new board"},
	{"list-survives", 45, "...X ...", "into the finished game"},

	// No points.
	{"reset-crash no-exit", 55, ".... XX.", "after r was typed"},
	{"reset-keeps-list grows-on", 55, ".... X.?", "r must start a new list"},

	// Each fault costs its own part.
	{"diagonal one-deep", 20, "XX.. ..?", ""},
	{"start-crash list-survives", 35, "..XX ...", "into the finished game"},
	{"start-silent list-dangles", 35, "..XX ...", "deleted node"},
	{"pairs forgets-number start-silent no-finish", 0, "XXXX ..?", ""},
}

// Every run has other deals, so -count shows that no mark depends on them.
func TestMarks(t *testing.T) {
	t.Parallel()
	for _, e := range examples {
		t.Run(e.switches, func(t *testing.T) {
			t.Parallel()
			e.hold(t, markStudent(t, e.switches))
		})
	}
}

// Whether the sizes are reached depends on the deal here, though the mark does not.
func TestAFinishThatComesEarlyCostsOnlyTheFinish(t *testing.T) {
	t.Parallel()
	r := markStudent(t, "finish-straight")
	if r.Score() != 45 || verdicts(r)[:4] != "...X" || !strings.Contains(r.Problem(), "was still a move") {
		t.Error(strings.Join(r.Report(), "\n"))
	}
}

func TestAProgramThatDealsByTheClock(t *testing.T) {
	t.Parallel()
	r := markStudent(t, "clock-seed columns-stay")
	example{score: 35, verdicts: "X... ..?", says: "columns did not close up"}.hold(t, r)
}

// A program that waits in select, as Node.js does, is never seen to read.
func TestAProgramThatIsKnownByItsPrompt(t *testing.T) {
	t.Parallel()
	r := markStudent(t, "selects no-fall")
	example{score: 35, verdicts: "X... ..?", says: "did not fall"}.hold(t, r)
}

func TestWithoutTheKernelsHelp(t *testing.T) {
	t.Parallel()
	r := markStudent(t, "no-fall one-deep", func(l *limits) {
		l.blind = true
		l.sleep, l.hurry, l.total = time.Minute, time.Hour, time.Hour // all time looks like sleep
	})
	example{score: 20, verdicts: "XX.. ..?", says: "did not fall"}.hold(t, r)
}

func TestASlowProgramIsTriedOnLess(t *testing.T) {
	t.Parallel()
	r := markStudent(t, "", func(l *limits) { l.hurry = -1 })
	example{score: 55, verdicts: ".... ..?", says: "too slow"}.hold(t, r)
	r = markStudent(t, "", func(l *limits) { l.total = -1 })
	example{score: 0, verdicts: "???? ???", says: "too slow"}.hold(t, r)
}

func TestWhatIsNotAProgramHasNoMark(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, mode := range map[string]os.FileMode{"text": 0o644, "foreign": 0o755, "main.cpp": 0o755} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("words\n"), mode); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"text": "chmod +x", "foreign": "not a program for this kind of machine", "main.cpp": "compile it", ".": "folder", "it's gone": "no such file",
	} {
		r := mark(t.Context(), filepath.Join(dir, name), standardLimits)
		if _, tried := r.Points(Moves); r.Err == nil || tried || !strings.Contains(r.Problem(), want) {
			t.Errorf("%s: got %q", name, r.Problem())
		}
	}
}

// BenchmarkForty marks a class in which half are right, and four misbehave under the
// standard limits. Like most students, they seed their deals with the time. The baseline
// is marking the same programs one after another.
func BenchmarkForty(b *testing.B) {
	const styles = 10
	class := []string{"spin", "sleep", "flood", "start-spin"}
	for i := range 18 {
		class = append(class, examples[i%styles].switches, examples[styles+2*i].switches)
	}
	for i, switches := range class {
		class[i] = student(b, "time-seed "+switches)
	}
	b.Run("together", func(b *testing.B) {
		for b.Loop() {
			All(b.Context(), class, func(int) {})
		}
	})
	b.Run("in turn", func(b *testing.B) {
		for b.Loop() {
			for _, name := range class {
				mark(b.Context(), name, standardLimits)
			}
		}
	})
}
