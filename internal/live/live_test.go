package live_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func start(t *testing.T) *live.Poller {
	t.Helper()
	t.Parallel()
	s, err := store.Open(t.Context(), database.SQLite(t))
	if err != nil {
		t.Fatal(err)
	}
	node, err := s.Join(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p := live.Start(node, slog.New(slog.DiscardHandler))
	t.Cleanup(func() {
		p.Stop()
		node.Close()
		s.Close()
	})
	return p
}

// polls waits for the poller to go round so many times.
func polls(t *testing.T, p *live.Poller, times int64) {
	t.Helper()
	var count atomic.Int64
	p.Every(live.Tick, func(context.Context) { count.Add(1) })
	rig.Eventually(t, "the poller", func() bool { return count.Load() >= times })
}

func TestAHundredSubscribersCostWhatOneDoes(t *testing.T) {
	p := start(t)
	var reads [2]atomic.Int64
	topic := live.NewTopic(p, live.Source[int, int64]{Every: live.Tick, Read: func(_ context.Context, key int, _ int64) (int64, bool, error) {
		return reads[key].Add(1), true, nil
	}})
	var woken atomic.Int64
	subscriptions := []*live.Subscription[int64]{topic.Subscribe(t.Context(), 0, func() {})}
	for range 100 {
		subscriptions = append(subscriptions, topic.Subscribe(t.Context(), 1, sync.OnceFunc(func() { woken.Add(1) })))
	}
	polls(t, p, 3)
	for _, s := range subscriptions {
		s.Close()
	}
	polls(t, p, 1)
	one, hundred := reads[0].Load(), reads[1].Load()
	if hundred > one+1 || woken.Load() != 100 {
		t.Errorf("%d reads for one subscriber, and %d for a hundred, of whom %d were woken", one, hundred, woken.Load())
	}
	polls(t, p, 2)
	if reads[1].Load() != hundred {
		t.Error("a key with no subscribers is still read")
	}
}

func TestAFailedReadIsNoAnswerAndIsTriedAgain(t *testing.T) {
	for name, fail := range map[string]func() error{
		"an error": func() error { return errors.New("the database is away") },
		"a panic":  func() error { panic("a fault in a read") },
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			var reads, woken atomic.Int64
			var working atomic.Bool
			topic := live.NewTopic(p, live.Source[int, []string]{Every: live.Tick, Read: func(context.Context, int, []string) ([]string, bool, error) {
				if reads.Add(1) == 1 { // the subscriber's own
					return nil, false, context.DeadlineExceeded
				}
				if !working.Load() {
					return nil, false, fail()
				}
				return nil, false, nil
			}})
			s := topic.Subscribe(t.Context(), 0, func() { woken.Add(1) })
			polls(t, p, 2)
			if _, known := s.Latest(); known {
				t.Fatal("a failed read was taken for an empty answer")
			}
			working.Store(true)
			rig.Eventually(t, "the subscriber to be woken", func() bool { return woken.Load() > 0 })
			if _, known := s.Latest(); !known {
				t.Error("the answer has not come")
			}
		})
	}
}
