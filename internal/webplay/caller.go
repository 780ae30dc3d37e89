package webplay

import (
	"context"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/web"
)

// A caller is a socket or a sign-in that the limits have had room for.
type caller struct {
	account.Caller
	rate  *term.Rate
	leave func()
}

// admit counts a request as a session of its real address, until leave is called.
func (s *Server) admit(r *http.Request) (caller, error) {
	from := web.Visitor(r)
	conn := s.config.Gate.Conn(from)
	log := s.config.Hub.Config.Log.With("via", "browser", "addr", from.String())
	end, err := conn.Start()
	if err != nil {
		s.config.Refused(admit.Limit(err))
		log.Warn("refused a session", "limit", admit.Limit(err))
		return caller{}, err
	}
	t := s.tallies.use(budget.NetworkOf(from))
	return caller{
		Caller: account.Caller{Cookie: cookieOf(r), Log: log, Guesses: &t.guesses, Newcomers: &t.newcomers, Memory: conn.Memory},
		rate:   conn.Rate, leave: func() { t.users.Add(-1); end() },
	}, nil
}

// A tally is what SSH counts for a connection. A browser's connections cost it
// nothing, so they are counted by address, and forgiven with time.
type tally struct{ guesses, newcomers, users atomic.Int32 }

const (
	forgiveEvery = 10 * time.Second // one wrong guess, and all new players
	mostGuesses  = 8                // after which the pause grows no longer
)

type tallies struct {
	mu sync.Mutex
	of map[netip.Prefix]*tally
}

func (ts *tallies) use(network netip.Prefix) *tally {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.of == nil {
		ts.of = map[netip.Prefix]*tally{}
	}
	if ts.of[network] == nil {
		ts.of[network] = new(tally)
	}
	ts.of[network].users.Add(1)
	return ts.of[network]
}

func (ts *tallies) forgive(ctx context.Context) {
	for {
		select {
		case <-time.After(forgiveEvery):
		case <-ctx.Done():
			return
		}
		ts.mu.Lock()
		for network, t := range ts.of {
			t.newcomers.Store(0)
			t.guesses.Store(max(min(t.guesses.Load(), mostGuesses)-1, 0))
			if t.users.Load() == 0 && t.guesses.Load() == 0 {
				delete(ts.of, network)
			}
		}
		ts.mu.Unlock()
	}
}
