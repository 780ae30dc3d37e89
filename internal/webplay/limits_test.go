package webplay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/webplay"
	"example.org/gridmatch/sshapp"
)

func TestSocketsAndSSHShareTheLimitsOnSessions(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t), func(c *sshapp.Config, _ *webplay.Config) { c.Gate = admit.New(4, 2) })
	lab := s.visitor("192.0.2.1")
	first := lab.open("", answered)
	lab.open("", answered)
	lab.open("", "Too many connections from your address")
	rig.Join(t, s.Addr)
	s.visitor("192.0.2.2").open("", answered)
	s.visitor("192.0.2.3").open("", "The server is full")
	contains(t, s.visitor("192.0.2.3").signIn("AAAA-AAAA-AAAA"), "503", "The server is full")
	contains(t, client.Run(t, s.Addr, "top").Stderr, "the server is full")

	must(t, first.conn.CloseNow())
	rig.Eventually(t, "room", func() bool { return s.config.Gate.Sessions() == 3 })
	lab.open("", answered)
}

func TestABadMessageGetsAnErrorAndChangesNothing(t *testing.T) {
	t.Parallel()
	b := start(t, database.SQLite(t)).visitor("192.0.2.1").open("", answered)
	for message, cause := range map[string]string{
		"":                            "not a JSON object",
		"[1]":                         "not a JSON object",
		`{"do":7}`:                    "not a JSON object",
		`{"do":"\u001b[2Jsudo"}`:      `\\x1b[2Jsudo\" is not something that a page can do`,
		`{"do":"move","text":"aa"}`:   "board",
		b.request("move", "zz"):       "off the board",
		`{"do":"duel","number":-1}`:   "no level -1",
		strings.Repeat("[", 30_000):   "longer than 1024 bytes",
		b.request("review", "../../"): "game",
	} {
		b.send(message)
		contains(t, b.await(answered), cause, `"error":true`)
	}
	move := b.request("move", b.firstMove())
	for _, want := range []string{`"events":1`, `"error":true`} { // the same message again is not another move
		b.send(move)
		contains(t, b.await(answered), want)
	}

	_ = b.conn.Write(t.Context(), websocket.MessageText, make([]byte, 100<<10)) // the server may hang up first
	var err error
	for err == nil {
		_, _, err = b.conn.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("a huge message ended in %v", err)
	}
}

func TestASocketThatIsUnreadOrIdleIsClosed(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t), func(_ *sshapp.Config, c *webplay.Config) { c.Heartbeat = 100 * time.Millisecond })
	s.visitor("192.0.2.1").open("", answered) // and nothing reads it again
	rig.Eventually(t, "the socket to be closed", func() bool { return s.config.Gate.Sessions() == 0 })

	s = start(t, database.SQLite(t), func(_ *sshapp.Config, c *webplay.Config) {
		c.Heartbeat, c.IdleTimeout = 500*time.Millisecond, 1500*time.Millisecond
	})
	contains(t, s.visitor("192.0.2.1").open("", "away for a while").heard, "Are you still there?")
}

func TestOneAddressMakesOnlySoManyPlayersAtOnce(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t))
	enrol := func(address string) string {
		b := s.visitor(address).open("", answered)
		defer b.conn.CloseNow() //nolint:errcheck // it is finished with
		return b.do("new-code", "")
	}
	made := 0
	for !strings.Contains(enrol("192.0.2.1"), `"error":true`) { // the count starts again every few seconds
		if made++; made > 1000 {
			t.Fatal("there is no limit")
		}
	}
	if made < 100 {
		t.Errorf("a lab got only %d players", made)
	}
	contains(t, enrol("192.0.2.2"), `"code":"`)
}

func TestNoMessageHoldsWhatItsPlayerMayNotSee(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := start(t, o)
		ada := rig.Join(t, s.Addr, rig.Key(t, "ada")...)
		secrets := map[string]string{} // the game that has each board
		keep := func(line string, finish bool) {
			ada.Do(line)
			secrets[ada.Game] = ada.Board.String()
			if ada.Move(); finish {
				ada.Finish()
			}
		}
		ada.Do("code")
		keep("ladder", false)
		keep("board aabbccdd/aabbccdd/dcbadcba", true)
		keep("puzzle rated", false)
		keep("daily 6x8", true)
		keep("challenge", true)
		challenge := strings.Split(s.admin("match list --csv"), "\n")[1][:6]
		s.admin("class new cs102")
		s.admin(`match new --class cs102 --title "Secret lab" --wait --for 10m`)
		lab := strings.Split(s.admin("match list --csv"), "\n")[1][:6]

		stranger := s.visitor("192.0.2.1")
		b := stranger.open("join="+challenge, answered)
		contains(t, b.heard, "Challenge")
		contains(t, b.do("join", lab), `"error":true`)
		heard := stranger.open("join="+lab, answered).heard + stranger.open("match="+lab, answered).heard + stranger.request("GET", "", nil)
		for game := range secrets {
			for _, do := range []string{"resume", "retry", "review", "share", "better", "try"} {
				b.send(b.request(do, game))
				b.await(`"error":true`)
			}
			heard += stranger.open(fmt.Sprintf("visit=1&game=%s&mode=ladder", game), answered).heard
		}
		b.do("solution", "6x8")
		b.do("matches", "")
		secrets["the lab"], secrets["the code"] = "Secret lab", ada.Code()
		for game, secret := range secrets {
			if strings.Contains(heard+b.heard, secret) {
				t.Errorf("a stranger was sent %s of %s", secret, game)
			}
		}
		if ladder := b.do("ladder", "") + b.do("move", b.firstMove()); strings.Contains(ladder, "Best") {
			t.Errorf("the ladder's best score was sent during play: %s", ladder)
		}
	})
}

func TestWrongGuessesAreCountedByAddress(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t))
	var took time.Duration
	for range 4 { // each from a browser of its own
		guesser, began := s.visitor("192.0.2.1"), time.Now()
		contains(t, guesser.signIn("AAAA-AAAA-AAAA"), "403", "nobody's sign-in code")
		took = time.Since(began)
	}
	if took < 250*time.Millisecond { // a pause is never short, however fast the machine
		t.Errorf("the fourth guess was answered in %s", took)
	}
	contains(t, s.visitor("192.0.2.1").signIn(s.member("ada")), "204")
}
