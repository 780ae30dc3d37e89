package tui_test

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

// opening is the 6x8 board that most tests start on:
//
//	    A B C D E F G H
//	A | # # # + - @ + - |
//	B | + - @ + - @ @ - |
//	C | + - # + + @ # - |
//	D | @ - # # - # + + |
//	E | @ # + @ - # + @ |
//	F | @ # + @ @ # - @ |
const opening = "aaabcdbc/bcdbcddc/bcabbdac/dcaacabb/dabdcabd/dabddacd"

// Keys that the client has no name for.
const (
	shiftTab = "\x1b[Z"
	home     = "\x1b[H"
	end      = "\x1b[F"
	pageUp   = "\x1b[5~"
	pageDown = "\x1b[6~"
	f1       = "\x1bOP"
	hold     = "z\x7f" // typing keeps the end of a game on screen
	ctrlU    = "\x15"
)

var utf8Locale = client.Env("LANG", "en_GB.UTF-8")

// These tests mostly wait for frames, so more can run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // the flag exists, and the command line overrides it
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type server struct {
	*rig.Server
	t        *testing.T
	database store.Options
}

// stopClock stops the one that matches keep.
func (s server) stopClock() *database.Clock {
	return database.StopClock(s.t, s.database, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
}

func serve(t *testing.T, tweaks ...func(*sshapp.Config)) server {
	t.Helper()
	o := database.SQLite(t)
	return server{rig.Start(t, o, tweaks...), t, o}
}

// rival finishes a 6x8 game with a score, in line mode, and returns its ID.
func (s server) rival(name string, cleared int) (game string) {
	s.t.Helper()
	s.Deal(rig.Scoring(cleared))
	p := rig.Join(s.t, s.Addr, rig.Key(s.t, name)...)
	defer p.Exit()
	return p.Finish()
}

// oneMove returns a board whose only move, "aa", clears all but three rows.
func oneMove(size engine.Size) string {
	rows := slices.Repeat([]string{strings.Repeat("a", size.Cols)}, size.Rows-3)
	for row := range 3 {
		rows = append(rows, strings.Repeat("bcd", size.Cols)[row:][:size.Cols])
	}
	return strings.Join(rows, "/")
}

// A player is at the full screen.
type player struct {
	*client.Session
	t *testing.T
}

// connect joins the server, and waits for the prompt.
func (s server) connect(opts ...client.Option) player {
	s.t.Helper()
	p := player{client.Dial(s.t, s.Addr, opts...).Shell(), s.t}
	p.WaitFor("-->")
	return p
}

// join connects a new player with a key, who is dealt the opening.
func (s server) join(name string, opts ...client.Option) player {
	s.t.Helper()
	s.Deal(opening)
	return s.connect(append(rig.Key(s.t, name), opts...)...)
}

// settled is past the first minute, so the panel has the leaders in place of the rules.
func (p player) settled() player {
	p.t.Helper()
	p.enter("code", "Top 6x8")
	return p
}

// press sends keys, and waits until every text is on the screen at once.
func (p player) press(keys string, texts ...string) {
	p.t.Helper()
	p.Send(keys)
	p.see(texts...)
}

// enter is press for a line.
func (p player) enter(line string, texts ...string) {
	p.t.Helper()
	p.press(line+client.Enter, texts...)
}

func (p player) see(texts ...string) {
	p.t.Helper()
	p.Until(strings.Join(texts, " and "), func() bool {
		screen := p.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

func (p player) lacks(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if screen := p.Screen(); strings.Contains(screen, text) {
			p.t.Fatalf("%q is on the screen:\n%s", text, screen)
		}
	}
}

func (p player) game() string {
	p.t.Helper()
	return p.WaitMatch(`Game (\w{8}), `)[1]
}

// finish plays the first legal move until there is none.
func (p player) finish(board engine.Board) {
	p.t.Helper()
	for board.HasMove() {
		at := board.Moves()[0]
		p.Line(at.String())
		board = must(board.Play(at))
	}
	p.WaitFor("Game is finished")
}

var (
	columnLabels = regexp.MustCompile(`^ +A( +[B-P])+\b`)
	rowLabel     = regexp.MustCompile(`^ +[A-N] [|│]`)
)

// A tile is where a square's symbol is on the screen.
type tile struct {
	x, y   int
	symbol rune
}

// tiles reads the board by its labels, as a player does.
func (p player) tiles() (rows [][]tile) {
	var labels string
	for y, line := range strings.Split(p.Screen(), "\n") {
		if labels == "" {
			labels = columnLabels.FindString(line)
		} else if rowLabel.MatchString(line) {
			var row []tile
			for x, r := range []rune(line) {
				if x < len(labels) && labels[x] != ' ' {
					row = append(row, tile{x, y, r})
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (p player) tile(square string) tile {
	at := must(engine.ParseSquare(square))
	return p.tiles()[at.Row][at.Col]
}

func (p player) waitBoard(want engine.Board) {
	p.t.Helper()
	p.Until("the board "+want.String(), func() bool { return p.boardCode() == want.String() })
}

func (p player) boardCode() string {
	letters := strings.NewReplacer("#", "a", "+", "b", "-", "c", "@", "d", " ", ".")
	var rows []string
	for _, row := range p.tiles() {
		var symbols []rune
		for _, t := range row {
			symbols = append(symbols, t.symbol)
		}
		rows = append(rows, letters.Replace(string(symbols)))
	}
	return strings.Join(rows, "/")
}

// after returns the opening after some moves.
func after(moves ...string) engine.Board {
	board := must(engine.ParseBoard(opening))
	for _, move := range moves {
		board = must(board.Play(must(engine.ParseSquare(move))))
	}
	return board
}
