package tui_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// The renderer sends only what has changed, so one wrong guess about the
// terminal would leave the player looking at a board that is not theirs.
func TestTheScreenIsTheEnginesBoardAfterEveryMove(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string][]client.Option{
		"narrow":       {client.Window(40, 24)},
		"80x24":        nil,
		"80x24 vt100":  {client.Term("vt100")},
		"80x24 linux":  {client.Term("linux"), utf8Locale},
		"large":        {client.Window(104, 38)},
		"huge Unicode": {client.Window(130, 45), utf8Locale},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv, random := serve(t), rand.New(rand.NewPCG(3, 4))
			var boards []engine.Board
			for _, size := range engine.Ladder() {
				boards = append(boards, engine.Deal(size, random))
				srv.Deal(boards[len(boards)-1].String())
			}
			p := srv.connect(append(rig.Key(t, "otter"), opts...)...)
			p.enter("settings animation off", "is off")
			for _, board := range boards {
				for board.HasMove() {
					p.waitBoard(board)
					at := largestGroup(board)
					p.Line(at.String())
					board = must(board.Play(at))
				}
				p.waitBoard(board)
				p.see("Game is finished")
				p.press(client.Enter, "1. ")
			}
		})
	}
}

func TestArrowsSelectAndEnterPlays(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press(client.Down, "ba is a group of only 2")
	p.press(client.Enter, "Error: ba is a group of only 2", "1. Enter")
	p.press(client.Up, "aa is a group of 3", "[#]", "(#)")
	p.press(client.Up+client.Left, "fh is a group of only 2") // round the edges
	p.press(client.Right+client.Down+client.Enter, "2. Enter")
	p.waitBoard(after("aa"))
	p.press(client.Tab+" ", "3. Enter")
	p.waitBoard(after("aa", "ad"))
}

func TestTabVisitsEveryGroupThatCanBeCleared(t *testing.T) {
	t.Parallel()
	p, board := serve(t).join("otter"), after()
	moves := board.Moves()
	for _, at := range append(moves[1:], moves[0]) {
		p.press(client.Tab, fmt.Sprintf("%s is a group of %d.", at, board.Group(at).Len()))
	}
	p.press(shiftTab, moves[len(moves)-1].String()+" is a group of")
}

func TestAClickSelectsAndASecondPlays(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for i, opts := range [][]client.Option{{client.Window(36, 24)}, nil, {utf8Locale}, {client.Window(104, 38)}} {
		p := srv.join(fmt.Sprint("otter", i), opts...)
		for _, square := range []string{"fh", "aa", "fa", "ah", "ad"} {
			at := p.tile(square)
			p.Click(at.x, at.y)
			p.see(square + " is a group of")
		}
		other := p.tile("ce") // of the same group
		p.Click(other.x, other.y)
		p.waitBoard(after("ad"))
		other = p.tile("ce")
		p.Click(other.x, other.y) // a third click only selects
		p.see("ce is a group of", "2. ")
	}
}

func TestAStrayKeyPlaysNothing(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press(client.Tab+client.Enter+client.Enter+" "+client.Enter, "2. Enter")
	p.press(client.Tab+"r"+client.Backspace+client.Enter+"x"+ctrlU+" aa", "aa is a group of 3", "2. Enter")
	p.waitBoard(after("ad"))
	p.press(client.Enter, "3. Enter")
}

func TestTwoLettersLightTheirGroup(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press("A D", "ad is a group of 4.")
	if lit := strings.Count(p.Screen(), "(+)"); lit != 4 {
		t.Errorf("%d squares are lit:\n%s", lit, p.Screen())
	}
	p.Send(client.Esc)
	p.WaitGone("(+)")
	p.lacks("A D", "is a group")
	p.enter("zz", "Error: zz is off the board: rows are A to F and columns are A to H")
}

func TestUndoAndRedoKeys(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press(client.CtrlZ, "Error: cannot undo past the beginning of the game")
	p.enter("aa", "2. Enter")
	p.press(client.CtrlZ, "1. Enter")
	p.waitBoard(after())
	p.press(client.CtrlY, "2. Enter")
	p.waitBoard(after("aa"))
}

func TestAHintIsLitAndTabSelectsIt(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.enter("hint", "will not rank")
	p.Line("hint")
	at := p.WaitMatch(`Hint: (\w\w), a group of`)[1]
	p.see("(" + string(p.tile(at).symbol) + ")")
	p.press(client.Tab+client.Enter, "2. Enter")
	p.waitBoard(after(at))
}

func TestAnimationShowsTheMoveAndNeverHoldsUpAKey(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.enter("name heron", "Score") // and the rules go, with their stars
	before := strings.Count(p.Raw(), "*")
	rig.Eventually(t, "a burst", func() bool { // a busy server skips some
		p.enter("ad", "2. Enter")
		p.waitBoard(after("ad"))
		p.enter("u", "1. Enter")
		p.waitBoard(after())
		return strings.Count(p.Raw(), "*") > before
	})
	p.Send("ad\raa\r" + client.CtrlZ + client.CtrlZ + client.CtrlY + "aa\r")
	p.waitBoard(after("ad", "aa"))
	p.see("3. Enter")
}

func TestAStillScreenIsSentNothing(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter", client.Window(56, 24)) // which has no panel, to say who else is online
	p.enter("daily 8x10", "daily, 8x10")
	p.press(client.Tab+client.Enter+client.Tab, "2. ", "is a group of")
	sent := p.Raw()

	// Meanwhile the server's timers all run, and another leaderboard changes twice.
	other := srv.join("wren").settled()
	for score, name := range []string{"heron", "lynx"} {
		srv.rival(name, 20+score)
		other.see("1 " + name)
	}
	if more := strings.TrimPrefix(p.Raw(), sent); more != "" {
		t.Errorf("sent %q", more)
	}
}
