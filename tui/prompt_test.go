package tui_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestTabCompletesWords(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press("log", "Tab: login, logout")
	p.press(ctrlU+"se"+client.Tab+"mo"+client.Tab, "--> settings mouse")
	p.enter(" off", "Your mouse setting is off.")
}

func TestLineEditingKeys(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press("ame hern"+client.Left+"o"+home+"xn"+client.Left+client.Left+"\x1b[3~"+end+" two\x17", "--> name heron")
	p.enter("", "You are now heron.")
}

func TestLongInputScrollsAndTooMuchIsRefused(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press("board "+opening+"/"+opening, "1. --> ~", "/dabddacd")
	p.press(home, "1. --> board aaab")
	p.enter("", "practice, 12x8")
	p.enter("aa"+strings.Repeat(" ", 1023), "Error: that line is longer than 1,024 bytes", "1. Enter")
	p.enter("aa"+strings.Repeat(" ", 1022), "2. Enter")
}

func TestCtrlDLeavesOnlyAnEmptyPrompt(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.enter("a"+client.CtrlD+"a", "2. Enter")
	p.enter("replay", "Replays")
	p.press("pot"+client.CtrlD+"ter", ": otter")
	p.Send(ctrlU + client.CtrlD)
	if status := p.Wait(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestPasswordsAreNeverDrawn(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter")
	const password = "%%%%%%%%" // a character that is nowhere else, since a redraw may send only one
	p.enter("password", "New password:")
	p.press("aa"+client.Tab+client.Esc, "1. Enter")
	p.lacks("is a group")
	p.enter("password\r"+password, "The same again:")
	p.enter(password, "Password set.")

	q := srv.connect()
	q.enter("login otter\r"+password, "Signed in as otter.")
	for _, p := range []player{p, q} {
		if text := p.Transcript(); strings.Contains(text, "%") {
			t.Errorf("the password was drawn:\n%s", text)
		}
	}
}

func TestWhatTerminalsSend(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for name, keys := range map[string]string{
		"cursor keys":          "\x1b[C\x1b[C\x1b[C\x1b[B\x1b[A\r",
		"application cursor":   "\x1bOC\x1bOC\x1bOC\x1bOB\x1bOA\r",
		"keypad Enter":         "ad\x1bOM",
		"keypad comma":         "a\x1bOld\r",
		"both Backspaces":      "axy\x7f\bd\r",
		"CRLF and LF":          "a\x7f\r\nad\n",
		"function keys":        "a\x1bOQ\x1b[15~\x1b[24;2~\x1b[[B\x1b[2~d\r",
		"focus reports":        "\x1b[Oa\x1b[Id\r",
		"replies to queries":   "a\x1b[?62;4c\x1b[12;40R\x1b]11;rgb:0000/0000/0000\x1b\\\x1bP>|xterm\x1b\\\x1b[?2026;2$yd\r",
		"a window size":        "a\x1b[8;5;5td\r",
		"wheel and buttons":    "a\x1b[<64;9;9M\x1b[<2;9;9M\x1b[<35;9;9Md\r",
		"controls and rubbish": "a\x00\x07\x0c\x11\x13\x1cd\r",
		"a bracketed paste":    "\x1b[200~aa\r\nu\r\n(a, d)\r\n\x1b[201~",
		"a byte-order mark":    "\ufeffAD\r",
	} {
		srv.Deal(opening, opening)
		whole, split := srv.connect(), srv.connect()
		whole.Send(keys)
		// A byte at a time, but for Esc, which is a key of its own if the rest is slow.
		for rest := keys; rest != ""; {
			n := 1 + strings.Count(rest[:1], client.Esc)
			split.Send(rest[:n])
			rest = rest[n:]
		}
		t.Log(name)
		for _, p := range []player{whole, split} {
			p.waitBoard(after("ad"))
			p.WaitMatch(`(?m)^ 2\. Enter.* -->$`)
			p.Close()
		}
	}
}

func TestAPastedGameIsPlayedInOrder(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	var moves string
	board := after()
	for board.HasMove() {
		moves += largestGroup(board).String() + "\r\n"
		board = must(board.Play(largestGroup(board)))
	}
	p.Send(moves + "x\r\n")
	p.Wait()
	p.see(fmt.Sprintf("Last game: cleared %d of 48", 48-board.Count()))
}

func TestLineModeOnATerminalEchoesAndEdits(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for command, term := range map[string]string{"plain": "xterm", "": "dumb"} {
		srv.Deal(opening)
		s := client.Dial(t, srv.Addr, rig.Key(t, term)...).Start(command, client.Term(term))
		p := player{s, t}
		p.see("1. Enter")
		p.press("no such\x17"+ctrlU+"ax"+client.Backspace+client.Up+"d", "--> ad")
		p.enter("", "cleared 4 of 48", "2. Enter")
		p.press("whoa"+client.Tab, "--> whoami")
		p.enter("", "Name: "+term)
		p.enter("password\rsecret word\rsecret word", "Password set.")
		p.Send(client.CtrlD)
		if status := p.Wait(); status != 0 || strings.Contains(p.Raw(), "\x1b") || strings.Contains(p.Raw(), "secret") {
			t.Errorf("exit status %d after %q", status, p.Raw())
		}
	}
}
