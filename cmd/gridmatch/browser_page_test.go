//go:build unix

package main

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
)

func freeAddress(t *testing.T) string {
	port, err := database.FreePort()
	must(t, err)
	return net.JoinHostPort("127.0.0.1", fmt.Sprint(port))
}

// serveBrowsers returns a server with play in a browser, and its front page.
func (s site) serveBrowsers(t *testing.T) (server *process.Server, front string) {
	address := freeAddress(t)
	front = "http://" + address
	return s.serve("--web-play", "--web-listen", address, "--web-url", front), front
}

// A page is the game in a browser.
type page struct{ browser.Tab }

func phone(t *testing.T, address string) page {
	p := page{browser.Open(t).AsPhone()}
	p.Go(address)
	return p
}

// boardOnPage reads the squares by their accessible names. It is "" if there is no board.
const boardOnPage = `[...document.querySelectorAll("#board tbody tr")].filter((row) => row.checkVisibility())
	.map((row) => [...row.querySelectorAll("button")]
		.map((b) => ({hash: "a", plus: "b", minus: "c", at: "d", empty: "."})[b.ariaLabel.split(", ")[1]]).join("")).join("/")`

func (p page) board() engine.Board {
	p.T.Helper()
	p.Until(boardOnPage)
	board, err := engine.ParseBoard(browser.Read[string](p.Tab, boardOnPage))
	must(p.T, err)
	return board
}

func (p page) awaitBoard(board engine.Board) {
	p.T.Helper()
	p.Until(fmt.Sprintf("%s === %q", boardOnPage, board))
}

// tapGroup selects it, and then clears it.
func (p page) tapGroup(at engine.Square) {
	p.T.Helper()
	p.Tap(at.String() + ",")
	p.WaitFor("#caption", "Tap again to clear")
	p.Tap(at.String() + ",")
}

func (p page) move(at engine.Square) {
	p.T.Helper()
	board := p.board()
	p.tapGroup(at)
	p.awaitBoardOtherThan(board)
}

func (p page) awaitBoardOtherThan(board engine.Board) {
	p.T.Helper()
	p.Until(fmt.Sprintf("%s !== %q", boardOnPage, board))
}

// playOut plays each board's first group until none is left, and returns the score.
func playOut(board engine.Board, move func(engine.Square)) (cleared int) {
	for board.HasMove() {
		at := board.Moves()[0]
		move(at)
		cleared += board.Group(at).Len()
		board, _ = board.Play(at)
	}
	return cleared
}

func (p page) finish() (cleared int) {
	p.T.Helper()
	board := p.board()
	return playOut(board, func(at engine.Square) {
		p.tapGroup(at)
		p.awaitBoardOtherThan(board)
		board, _ = board.Play(at)
	})
}

func (p page) solve() {
	p.T.Helper()
	board := p.board()
	for _, at := range puzzle.Explain(board, nil).Solution {
		p.tapGroup(at)
		next, _ := board.Play(at)
		if board = next; board.Count() > 0 {
			p.awaitBoard(board)
		}
	}
	p.WaitFor("#result", "Solved!")
}

// look checks the page as it is, on a phone and on a laptop, in light and dark.
func (p page) look(state string) {
	p.T.Helper()
	for _, scheme := range []string{"dark", "light"} {
		p.Until(`document.getAnimations().every((a) => a.effect.getTiming().iterations > 1)`)
		p.Look(1366, 700, scheme)
		p.Check("play-" + state + "-laptop-" + scheme)
		p.AsPhone()
		p.Check("play-" + state + "-phone-" + scheme)
	}
}

func (p page) lacks(texts ...string) {
	p.T.Helper()
	all := browser.Read[string](p.Tab, `document.documentElement.outerHTML + location.href + JSON.stringify([sessionStorage, localStorage])`)
	for _, text := range texts {
		if strings.Contains(all, text) {
			p.T.Errorf("the page still has %q", text)
		}
	}
}
