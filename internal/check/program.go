package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// ErrNoTerminals means that no program can be checked on this machine.
var ErrNoTerminals = errors.New("there are no pseudo-terminals here, and check needs one to type at a program")

// limits bound what a program may cost. Time that it spends waiting for a
// processor counts towards none of them but clock, so a busy machine changes no mark.
type limits struct {
	startCPU, cpu time.Duration // computing, before the first board and for each answer
	sleep         time.Duration // neither computing nor reading, for each answer
	clock         time.Duration // for each answer, in case the others cannot be measured
	hurry, total  time.Duration // computing and sleeping in all, before the rarer cases are left out, and before the rest is
	output        int           // bytes in each answer
	memory        int64
	processes     int
	blind         bool // the kernel is not asked, so that tests can show how other systems get on
}

var standardLimits = limits{
	startCPU: 5 * time.Second, cpu: 2 * time.Second, sleep: 5 * time.Second, clock: time.Minute,
	hurry: 30 * time.Second, total: 2 * time.Minute,
	output: 256 << 10, memory: 512 << 20, processes: 32,
}

// A program is a student's, with what its runs have shown about how it asks for input.
type program struct {
	ctx    context.Context
	argv   []string
	limits limits

	prompts map[string]bool // the words of each last line at which it has waited
	blocks  bool            // it has been seen to wait in a read of its terminal
	spent   time.Duration   // computing and sleeping
}

var sourceEndings = []string{".c", ".cc", ".cpp", ".cxx", ".java"}

// findProgram takes a file, or else a command such as "java Main".
func findProgram(name string) (argv []string, err error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		argv, _ = shellquote.Split(name) // a stray quote leaves no command
		if len(argv) == 0 {
			return nil, errors.New("there is no such file")
		}
		if _, err := exec.LookPath(argv[0]); err != nil {
			return nil, errors.New("there is no such file or command")
		}
		return argv, nil
	case info.IsDir():
		return nil, errors.New("it is a folder: name the program inside it")
	case slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(name))):
		return nil, errors.New("it is source code: compile it, and check the program that the compiler makes")
	case info.Mode()&0o111 == 0:
		return nil, fmt.Errorf("it is not executable: if it is a program, run chmod +x %s", shellquote.Join(name))
	}
	path, err := filepath.Abs(name)
	return []string{path}, err
}

// usage is what a program's processes are doing at one moment.
type usage struct {
	busy      bool // a thread is running, or waiting for a processor or a disk
	threaded  bool // one has several threads, so it may read while it is still at work
	cpu       time.Duration
	memory    int64
	processes int
}

// A wait is the evidence of whether a program has finished its answer.
type wait struct {
	usage
	scanned bool // usage is of this moment
	unread  bool // some input has not been taken
	reading bool // something is blocked in a read of the terminal
	lines   []string
	quiet   time.Duration // spent asleep since the last output
}

// lastLine returns the last line with anything on it, and whether the cursor is still there.
func lastLine(lines []string) (line string, open bool) {
	for i, line := range slices.Backward(lines) {
		if line != "" {
			return line, i == len(lines)-1
		}
	}
	return "", false
}

// answered decides whether the program is waiting for input. For one that reads its
// terminal as C and C++ do, the first cases decide, and they do not depend on time.
func (p *program) answered(w wait) bool {
	line, open := lastLine(w.lines)
	known := p.prompts[wordsOf(line)] || open && strings.HasSuffix(line, ">")
	likely := open && strings.ContainsAny(line[len(line)-1:], ":?")
	switch {
	case w.unread:
		return false
	case w.reading && (known || likely):
		return true
	case w.reading && w.scanned && !w.busy && !w.threaded:
		return true
	case p.blocks && !w.reading:
		return false
	case known:
		return w.quiet >= 20*time.Millisecond
	case likely, w.reading && line != "":
		return w.quiet >= p.limits.sleep/5
	}
	return w.quiet >= p.limits.sleep*4/5
}

// learn notes how the program looked when it was waiting.
func (p *program) learn(w wait) {
	p.blocks = p.blocks || w.reading
	line, _ := lastLine(w.lines)
	if words := wordsOf(line); words != "" {
		p.prompts[words] = true
	}
}
