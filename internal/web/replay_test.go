package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/wording"
)

// drawn is a board as the browser shows it, read from the symbols on its tiles.
type drawn struct {
	Code   string `json:"code"`
	Played string `json:"played"`
	Better string `json:"better"`
}

const readBoards = `[...document.querySelectorAll(".board")].filter((board) => board.checkVisibility()).map((board) => {
	const letters = {"#": "a", "+": "b", "-": "c", "@": "d"};
	const rows = [...board.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")]);
	const marked = (mark) => rows.flat().map((cell) => cell.className === mark ? "x" : ".").join("");
	const code = rows.map((row) => row.map((cell) => letters[cell.querySelector("i")?.textContent] ?? ".").join("")).join("/");
	return {code, played: marked("played"), better: marked("better")};
})`

func mask(size engine.Size, group engine.Group) string {
	marks := []byte(strings.Repeat(".", size.Rows*size.Cols))
	for i := range marks {
		if group.Has(engine.Square{Row: i / size.Cols, Col: i % size.Cols}) {
			marks[i] = 'x'
		}
	}
	return string(marks)
}

// expected asks the engine what each position of a finished game should show.
func expected(t *testing.T, record query.Record) (boards []drawn, lists []string) {
	positions, err := record.Log.Positions()
	must(t, err)
	positions = positions[:len(positions)-1]
	size := record.Log.Board.Size()
	for i, p := range positions {
		var played, better engine.Group
		if i+1 < len(positions) && positions[i+1].Move() > p.Move() {
			played = p.Board().Group(positions[i+1].Line()[p.Move()-1])
		}
		comesBack := slices.ContainsFunc(positions[i+1:], func(later gamelog.Position) bool { return later.Move() == p.Move() })
		if !comesBack && p.Move() <= len(record.Review) && record.Review[p.Move()-1].Better != nil {
			better = p.Board().Group(*record.Review[p.Move()-1].Better)
		}
		boards = append(boards, drawn{p.Board().String(), mask(size, played), mask(size, better)})
		lists = append(lists, undoList(p.Game))
	}
	return boards, lists
}

func undoList(game engine.Game) string {
	var list string
	redone, err := game.Redo()
	if err == nil {
		list = fmt.Sprintf("%d %s %d ", redone.Move(), redone.Line()[game.Move()-1], redone.Cleared())
	}
	list += "head "
	for game.Move() > 1 {
		list += fmt.Sprintf("%d %s %d ", game.Move(), game.Line()[game.Move()-2], game.Cleared())
		game, _ = game.Undo()
	}
	return list + "1 start 0 nil"
}

func wantBoards(b browser.Tab, want ...drawn) {
	b.T.Helper()
	got := browser.Read[[]drawn](b, readBoards)
	if !slices.Equal(got, want) {
		b.T.Fatalf("the page shows\n%+v\nand the engine has\n%+v", got, want)
	}
}

// stepThrough compares every position, and its undo list, with the engine's.
func stepThrough(b browser.Tab, record query.Record, forward func()) {
	b.T.Helper()
	boards, lists := expected(b.T, record)
	for i := range boards {
		if i > 0 {
			forward()
		}
		wantBoards(b, boards[i])
		list := b.Text("#list")
		if list != lists[i] {
			b.T.Fatalf("after %d events the undo list is %q, not %q", i, list, lists[i])
		}
	}
	b.WaitFor("#caption", "Game is finished")
}

func TestAFileNeedsNoServer(t *testing.T) {
	t.Parallel()
	record := reviewedGame(t)
	boards, _ := expected(t, record)
	address := asFile(t, record)
	b := browser.Open(t).WithMotion()
	b.Go(address)
	animations := b.CountAnimations()
	stepThrough(b, record, func() { b.Press(kb.ArrowRight) })
	if animations() == 0 {
		t.Error("no move was animated")
	}
	loaded := browser.Read[int](b, `performance.getEntriesByType("resource").length`)
	if loaded != 0 {
		t.Errorf("the file loaded %d others", loaded)
	}

	b.Press(kb.ArrowLeft)
	wantBoards(b, boards[len(boards)-2])
	b.Press(kb.Home)
	wantBoards(b, boards[0])
	b.Click("#next")
	wantBoards(b, boards[1])
	b.Click("#slider") // in its middle
	middle := browser.Read[int](b, `document.querySelector("#slider").valueAsNumber`)
	if middle < 2 {
		t.Errorf("a click in the middle of the slider led to %d", middle)
	}
	wantBoards(b, boards[middle])
	b.Press("v")
	b.WaitFor("#verdict", wording.Verdict(record.Review, record.Review.Worst()))
	b.Photograph("file")
	b.Press(" ")
	b.WaitFor("#caption", "Game is finished")
	label := browser.Read[string](b, `document.querySelector("#play").ariaLabel`)
	if label != "Play" {
		t.Errorf("at the end, the button still says %s", label)
	}

	b.Go(address + "?move=2")
	wantBoards(b, boards[8]) // the first three tries at move 2 were taken back
	for query, frame := range map[string]int{"?move=2&x=1": 8, "?event=8": 8, "?x=1&event=3": 3, "?move=999": len(boards) - 1} {
		b.Go(address + query)
		wantBoards(b, boards[frame])
	}
}

func TestAFileWithoutJavaScriptShowsEveryPosition(t *testing.T) {
	t.Parallel()
	record := reviewedGame(t)
	boards, _ := expected(t, record)
	b := browser.Open(t).WithoutScripts()
	b.Go(asFile(t, record))
	wantBoards(b, boards...)
	b.WaitFor("#story", wording.ReviewSummary(record.Review))
	b.WaitFor("#story", "-> [1 start 0] -> nil")
	b.Photograph("file-no-scripts")
}

func TestAFileKeepsANameAsTextAndSaysWhereALogIsDamaged(t *testing.T) {
	t.Parallel()
	const name = `</script><img src=x onerror=alert(1)>"&`
	log := newRecorder(t, engine.Size{Rows: 14, Cols: 2}, 1).finish()
	log.Player = name
	log.Events[1].Cleared = 99
	var record query.Record
	record.Log, record.Fault = log.Valid()
	b := browser.Open(t)
	b.Go(asFile(t, record))
	b.WaitFor("h1", name)
	b.WaitFor(".notice", "line 3: wrong score")
	b.Press(kb.End)
	b.WaitFor("#caption", "The log ends here.")
	b.Photograph("file-damaged")
}

func TestTheKeysStepWhateverWasClicked(t *testing.T) {
	t.Parallel()
	record := reviewedGame(t)
	boards, _ := expected(t, record)
	b := browser.Open(t)
	b.Look(1366, 657, "light")
	b.Go(asFile(t, record) + "?move=3")
	if browser.Read[bool](b, `list.getBoundingClientRect().bottom > innerHeight`) {
		t.Error("the undo list is out of view")
	}
	b.Photograph("replay-low")
	b.Click("#head + .node + .node")
	wantBoards(b, boards[8])
	b.Press(kb.ArrowRight)
	wantBoards(b, boards[9])
	b.Do(chromedp.Focus(chromedp.CSS("#speed")))
	b.Press(kb.ArrowLeft)
	wantBoards(b, boards[8])
}

func TestAMatchsReplayOpensAtTheScoreThatCounted(t *testing.T) {
	t.Parallel()
	r := newRecorder(t, engine.Ladder()[0], 4)
	r.log.Mode = gamelog.Match
	r.do(gamelog.Move, gamelog.Move)
	best := r.now.Cleared()
	r.do(gamelog.Undo, gamelog.Abandon)
	b := browser.Open(t)
	b.Go(asFile(t, query.Record{Log: r.log}))
	b.WaitFor("h1", fmt.Sprintf("cleared %d of 48", best))
	b.WaitFor(".score", fmt.Sprintf("%d cleared", best))
}
