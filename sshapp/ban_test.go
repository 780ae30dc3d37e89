package sshapp_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

func TestABanEndsASessionWhoseClientHasStoppedReading(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		var blocked atomic.Int32
		srv := rig.Start(t, o, func(config *sshapp.Config) {
			config.StallTimeout = time.Hour // so that only the ban can end them
			game := config.Handle
			config.Handle = func(ctx context.Context, s sshapp.Session) int {
				if s.User == "unread" {
					must(s.Console.Write(make([]byte, 2<<20))) // all that the client allows unread
					blocked.Add(1)
					defer blocked.Add(-1)
				}
				return game(ctx, s)
			}
		})
		rig.Join(t, srv.Addr, rig.Key(t, "ada")...).Move()
		key := client.Key(client.NewKey(t))
		mallory := rig.Join(t, srv.Addr, client.User("mallory"), key)
		mallory.Finish()
		mallory.Exit()

		commands := []string{"", "plain", "watch ada"}
		for _, command := range commands {
			startUnread(t, client.Dial(t, srv.Addr, client.User("unread"), key), command)
		}
		rig.Eventually(t, "mallory's sessions to start", func() bool {
			who := client.Run(t, srv.Addr, "who", srv.Admin...).Stdout
			return int(blocked.Load()) == len(commands) && strings.Count(who, "mallory") == len(commands)
		})

		began := time.Now()
		if got := client.Run(t, srv.Addr, "player ban mallory", srv.Admin...); got.Status != 0 {
			t.Fatalf("the ban: %+v", got)
		}
		rig.Eventually(t, "mallory's sessions to end", func() bool { return blocked.Load() == 0 })
		t.Logf("they ended %v after the ban", time.Since(began).Round(time.Millisecond))
	})
}
