package tui_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// finishing connects a player whose first board has one move, which clears so many.
func (s server) finishing(name string, cleared int, opts ...client.Option) player {
	s.t.Helper()
	s.Deal(rig.Scoring(cleared))
	return s.connect(append(rig.Key(s.t, name), opts...)...)
}

func TestTheEndOfAGameIsAScreenOfItsOwn(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	first := srv.finishing("heron", 16)
	first.press("aa\r"+hold, "Game is finished", "Cleared 16. Best possible: 16", "Rank 1 on 6x8.")
	first.lacks("New record!")

	p := srv.finishing("otter", 20)
	p.press("bb", "bb is a group of 20", "It would end the game, at 20 of 48.")
	p.press(client.Enter+hold, "Game is finished   ***  Cleared 20. Best possible: 20", "New record!")
	p.waitBoard(must(must(engine.ParseBoard(rig.Scoring(20))).Play(engine.Square{})))
	p.lacks("8x10", "1. Enter", "Form", "%", "par")
	p.press(client.CtrlZ, "a finished game cannot be undone")
	p.enter("top", "[all time]")
	p.press("q", "Game is finished")
	p.press(client.Enter, "[8x10]", "1. Enter", "Last game: 20 of a possible 20. Type review")
	p.lacks("Game is finished")
	p.Send(client.Tab + client.Enter)
	p.WaitGone("Last game")
}

func TestTheNextBoardStartsByItselfOrAtAKeyThatPlaysNothing(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for name, key := range map[string]string{"waiting": "", "enter": client.Enter, "space": " ", "esc": client.Esc} {
		p := srv.finishing(name, 20)
		p.press(client.Tab+client.Enter, "Game is finished")
		p.press(key, "ladder, 8x10, cleared 0", "1. Enter")
	}
}

func TestAPastedListPlaysThroughTheEndOfAGame(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.finishing("otter", 20)
	srv.Deal(strings.Repeat("/ababababab", 8)[1:])
	p.enter("aa\rha\rha", "ladder, 8x10, cleared 16", "3. Enter")
}

func TestTheLastMoveIsAnimated(t *testing.T) {
	t.Parallel()
	p := serve(t).finishing("otter", 20)
	p.enter("aa", "Game is finished")
	p.Until("the group to burst", func() bool { return strings.Count(p.Raw(), "*") >= 20 })
}

func TestAGuestsCodeIsNotOnTheScreensThatPeoplePhotograph(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.Deal(opening)
	p := srv.connect()
	p.enter("aa", "Write it down")
	p.press(client.Tab, "is a group of", "Tab next group")
	p.lacks("Sign-in code")
	p.finish(after("aa"))
	p.lacks("Sign-in code")
	p.enter("share", "Play it: ")
	p.lacks("Sign-in code")
}

func TestAbandoningAsksFirst(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	game := p.game()
	p.enter("aa", "2. Enter")
	for _, word := range []string{"r", "size 6x8"} {
		p.enter(word, "Abandon game "+game+" at 3 of 48?")
		p.enter("n", "The game goes on.", "2. Enter")
	}
	p.enter("r\ry", "Abandoned game "+game+", with 3 of 48 cleared.", "1. Enter")
	p.enter("r", "That pass was free")
}

func TestShareGoesToTheClipboard(t *testing.T) {
	t.Parallel()
	p := serve(t).finishing("otter", 20)
	game := p.game()
	p.enter("aa", "Best possible: 20")
	text := "GridMatch 6x8 ***\n[##########] 20 of a possible 20\n0 undos\nPlay it: ssh -t play.example.org retry " + game
	p.enter("share", text)
	p.Until("OSC 52", func() bool {
		return strings.Contains(p.Raw(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(text)))
	})
}

func TestThePanelHasFormAndCompany(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.finishing("otter", 20)
	p.enter("settings ladder stay", "setting is stay")
	for range rules.FormNeeds - 1 {
		srv.Deal(rig.Scoring(20))
		p.press("aa\r"+hold, "Best possible: 20")
		p.lacks("Form")
		p.press(client.Enter, "1. Enter")
	}
	p.enter("aa", "Form 100.0%")
	srv.join("heron")
	p.press(client.Enter, "[6x8]", "100.0%, rank 1", "Also online", "heron")
}
