package tui_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/testkit/client"
)

func TestANarrowWindowLosesThePanelFirst(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.enter("ad", "2. Enter", "Top 6x8")
	p.Resize(44, 24)
	p.WaitGone("Top 6x8")
	p.waitBoard(after("ad"))
	p.see("cleared 4 of 48", "2. ")
}

func TestTheSizeThatASmallWindowAsksForIsEnough(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for _, size := range engine.Ladder() {
		p, board := srv.connect(), must(engine.ParseBoard(oneMove(size)))
		p.enter("board "+board.String(), "practice")
		p.Resize(30, 10)
		need := p.WaitMatch(`(?s)Too small.*?(\d+)x(\d+).*30x10`)
		p.Resize(must(strconv.Atoi(need[1])), must(strconv.Atoi(need[2])))
		p.waitBoard(board)
	}
}

// These have no way to leave the game, or to open a screen later, as a review does.
var monkeyKeys = []string{
	client.Up, client.Down, client.Left, client.Right, client.Tab, shiftTab, client.Enter, client.Enter, " ", client.Backspace,
	client.Tab + client.Enter, client.Tab + client.Enter, client.Tab + client.Enter, client.CtrlZ, client.CtrlY,
	home, end, pageUp, pageDown, f1, "b", "c", "d", "g", "p", "r", "s", "t", "+", "-", "3", "é", "日本語",
	"\x1b[<64;9;9M", "\x1b[<65;9;9M",
}

var monkeyLines = []string{
	"top", "games", "replay", "retry", "watch", "watch heron", "settings", "help", "hint", "whoami", "daily 6x8", "ladder",
	"link", "code", "name 日本語日本語日本語日本語日本語日本語日本", "board aaa", "board " + oneMove(engine.Size{Rows: 14, Cols: 16}), strings.Repeat("long ", 60),
}

var monkeyWindows = [][2]int{{0, 0}, {1, 1}, {40, 12}, {32, 15}, {44, 14}, {60, 20}, {80, 24}, {200, 3}, {5, 60}, {104, 38}, {65535, 65535}}

func TestNoKeysOrResizesBreakTheScreen(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			srv, random := serve(t), rand.New(rand.NewPCG(seed, 0))
			srv.rival("lynx", 30)
			srv.join("heron").enter("ad", "2. Enter")
			p := srv.join("otter", client.Env("LANG", []string{"C", "C.UTF-8"}[seed%2]))
			p.finish(after())
			for range 60 {
				window := monkeyWindows[random.IntN(len(monkeyWindows))]
				p.Resize(window[0], window[1])
				p.Send(toThePrompt + monkeyLines[random.IntN(len(monkeyLines))] + client.Enter)
				for range random.IntN(20) {
					p.Send(monkeyKeys[random.IntN(len(monkeyKeys))])
					if random.IntN(4) == 0 {
						p.Click(random.IntN(80), random.IntN(24))
					}
				}
			}
			p.Resize(130, 50)
			p.enter(toThePrompt + "name survivor")
			p.Until("a whole screen, in its place", func() bool {
				lines := strings.Split(p.Frame(), "\n")
				return len(lines) == term.MaxHeight && strings.HasPrefix(lines[0], " GridMatch") && strings.HasSuffix(lines[0], " survivor")
			})
		})
	}
}

// toThePrompt is enough presses of Esc to leave any screen.
var toThePrompt = strings.Repeat(client.Esc, 24) + "\x00"
