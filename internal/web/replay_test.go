package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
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

func (b tab) wantBoards(want ...drawn) {
	b.t.Helper()
	got := read[[]drawn](b, readBoards)
	if !slices.Equal(got, want) {
		b.t.Fatalf("the page shows\n%+v\nand the engine has\n%+v", got, want)
	}
}

// stepThrough compares every position, and its undo list, with the engine's.
func (b tab) stepThrough(record query.Record, forward func()) {
	b.t.Helper()
	boards, lists := expected(b.t, record)
	for i := range boards {
		if i > 0 {
			forward()
		}
		b.wantBoards(boards[i])
		list := b.text("#list")
		if list != lists[i] {
			b.t.Fatalf("after %d events the undo list is %q, not %q", i, list, lists[i])
		}
	}
	b.waitFor("#caption", "Game is finished")
}

func TestAFileNeedsNoServer(t *testing.T) {
	t.Parallel()
	record := reviewedGame(t)
	boards, _ := expected(t, record)
	address := asFile(t, record)
	b := openTab(t, withScripts)
	b.open(address)
	b.stepThrough(record, func() { b.press(kb.ArrowRight) })
	loaded := read[int](b, `performance.getEntriesByType("resource").length`)
	if loaded != 0 {
		t.Errorf("the file loaded %d others", loaded)
	}

	b.press(kb.ArrowLeft)
	b.wantBoards(boards[len(boards)-2])
	b.press(kb.Home)
	b.wantBoards(boards[0])
	b.click("#next")
	b.wantBoards(boards[1])
	b.click("#slider") // in its middle
	middle := read[int](b, `document.querySelector("#slider").valueAsNumber`)
	if middle < 2 {
		t.Errorf("a click in the middle of the slider led to %d", middle)
	}
	b.wantBoards(boards[middle])
	b.press("v")
	b.waitFor("#verdict", wording.Verdict(record.Review, record.Review.Worst()))
	b.photograph("file")
	b.press(" ")
	b.waitFor("#caption", "Game is finished")
	label := read[string](b, `document.querySelector("#play").ariaLabel`)
	if label != "Play" {
		t.Errorf("at the end, the button still says %s", label)
	}

	b.open(address + "?move=2")
	b.wantBoards(boards[8]) // the first three tries at move 2 were taken back
}

func TestAFileWithoutJavaScriptShowsEveryPosition(t *testing.T) {
	t.Parallel()
	record := reviewedGame(t)
	boards, _ := expected(t, record)
	b := openTab(t, noScripts)
	b.open(asFile(t, record))
	b.wantBoards(boards...)
	b.waitFor("#story", wording.ReviewSummary(record.Review))
	b.waitFor("#story", "-> [1 start 0] -> nil")
	b.photograph("file-no-scripts")
}

func TestAFileKeepsANameAsTextAndSaysWhereALogIsDamaged(t *testing.T) {
	t.Parallel()
	const name = `</script><img src=x onerror=alert(1)>"&`
	log := newRecorder(t, engine.Size{Rows: 14, Cols: 2}, 1).finish()
	log.Player = name
	log.Events[1].Cleared = 99
	var record query.Record
	record.Log, record.Fault = log.Valid()
	b := openTab(t, withScripts)
	b.open(asFile(t, record))
	b.waitFor("h1", name)
	b.waitFor(".notice", "line 3: wrong score")
	b.press(kb.End)
	b.waitFor("#caption", "The log ends here.")
	b.photograph("file-damaged")
}
