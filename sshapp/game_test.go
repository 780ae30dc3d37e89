package sshapp_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"charm.land/log/v2"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

// A tripwire is a log that panics when the game records a move.
type tripwire struct{}

func (tripwire) Write(record []byte) (int, error) {
	if bytes.Contains(record, []byte("msg=move")) {
		panic("tripped in the middle of a move")
	}
	return len(record), nil
}

func tripDoomedPlayers(config *sshapp.Config) {
	game := config.Handle
	config.Handle = func(ctx context.Context, s sshapp.Session) int {
		if strings.HasPrefix(s.User, "doomed") {
			s.Log = slog.New(log.NewWithOptions(tripwire{}, log.Options{Level: log.DebugLevel, Formatter: log.LogfmtFormatter}))
		}
		return game(ctx, s)
	}
}

func TestPanicEndsOneSession(t *testing.T) {
	t.Parallel()
	srv := rig.Start(t, database.SQLite(t), tripDoomedPlayers)
	bystander := rig.Join(t, srv.Addr, rig.Key(t, "ada")...)
	for i, frontEnd := range []client.Option{client.Term("dumb"), client.Term("xterm")} {
		conn := client.Dial(t, srv.Addr, rig.Key(t, fmt.Sprint("doomed", i))...)
		srv.Deal(rig.Scoring(3))
		s := conn.Shell(frontEnd)
		s.WaitFor("1. Enter")
		s.Line("aa")
		wantRestored(t, s, 1, "Something went wrong")
		if got := strings.Count(srv.Log(), "tripped in the middle of a move"); got != i+1 {
			t.Errorf("after %d panics the log has %d", i+1, got)
		}

		wantIn(t, conn.Run("whoami").Stdout, "doomed")
		if said := bystander.Move(); strings.Contains(said, "Error") {
			t.Errorf("another player's move got %q", said)
		}
	}
	rig.Eventually(t, "the ended sessions to leave `who`", func() bool {
		return !strings.Contains(client.Run(t, srv.Addr, "who", srv.Admin...).Stdout, "doomed")
	})
}

func TestAPanicOutsideASessionEndsOneConnection(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{Refused: func(sshapp.Refusal) { panic("while refusing a channel") }})
	greedy := srv.dial().SSH
	for range 4 {
		must(greedy.NewSession())
	}
	if _, err := greedy.NewSession(); err == nil {
		t.Fatal("a fifth session was opened")
	}
	srv.waitForLog("a connection panicked")
	wantIn(t, srv.run("whoami").Stdout, "admin=false")
}
