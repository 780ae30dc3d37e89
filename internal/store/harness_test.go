package store_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func TestMain(m *testing.M) { database.Main(m) }

var small = engine.Ladder()[0]

// A process is one program's hold on a store, with a clock and a dealer.
type process struct {
	*store.Store
	node   *store.Node
	t      *testing.T
	now    time.Time
	random *rand.Rand
	end    func()
}

func open(t *testing.T, o store.Options) *process {
	t.Helper()
	p := &process{t: t, now: time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC), random: rand.New(rand.NewPCG(1, 2))}
	o.Limit = cmp.Or(o.Limit, time.Minute) // tests share the machine, and some write in floods
	p.Store = get(store.Open(t.Context(), o))(t)
	p.node = get(p.Join(t.Context()))(t)
	p.end = sync.OnceFunc(func() { must(t, errors.Join(p.node.Close(), p.Close())) })
	t.Cleanup(p.end)
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get unwraps a call that must succeed.
func get[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		must(t, err)
		return value
	}
}

func refused(t *testing.T, err error, want rules.Refusal) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func (p *process) enrol(name string) rules.Player {
	p.t.Helper()
	return get(p.Enrol(rules.Player{ID: rules.NewPlayerID(), Name: name, Throwaway: true, Size: small, Reached: small}, "", "", p.now))(p.t)
}

func (p *process) visit(player rules.Player) rules.Presence {
	return rules.Presence{ID: rules.NewVisitID(), Player: player.ID, Name: player.Name, Method: rules.ByKey, Since: p.now}
}

// faults returns what Verify reports, a line for each.
func (p *process) faults() string {
	p.t.Helper()
	var all strings.Builder
	get(p.Verify(p.t.Context(), store.Auditor{Fault: func(err error) { all.WriteString(err.Error() + "\n") }, Progress: func(int, int) {}}))(p.t)
	return all.String()
}

// A sitting is one visit's view of one game.
type sitting struct {
	*process
	here     rules.Presence
	game     rules.Game
	position gamelog.Position
}

func (p *process) sit(player rules.Player, size engine.Size) sitting {
	board := engine.Deal(size, p.random)
	return sitting{p, p.visit(player), rules.Game{
		ID: gamelog.NewID(), Player: player.ID, Name: player.Name, Mode: gamelog.Ladder, Board: board, Started: p.now,
	}, gamelog.Start(board)}
}

// try offers the store one action, and returns the sitting as it would then be.
// A move plays the first legal square.
func (s sitting) try(action gamelog.Action) (sitting, error) {
	var events []gamelog.Event
	for s.game.Played = s.now; action != ""; {
		e := gamelog.Event{Elapsed: s.now.Sub(s.game.Started), Do: action}
		if action == gamelog.Move {
			e.At = s.position.Board().Moves()[0]
		}
		s.position = get(s.position.Do(action, e.At))(s.t)
		e.Cleared, action = s.position.Cleared(), ""
		if events = append(events, e); s.position.State == gamelog.Playing && s.position.Finished() {
			action, s.game.Finished = gamelog.Finish, s.now
		}
	}
	s.game = s.game.At(s.position)
	return s, s.node.Append(s.here, s.game, events)
}

func (s sitting) do(actions ...gamelog.Action) sitting {
	s.t.Helper()
	for _, action := range actions {
		s = get(s.try(action))(s.t)
	}
	return s
}

func (s sitting) finish() rules.Game {
	s.t.Helper()
	for s.game.State != gamelog.Finished {
		s = s.do(gamelog.Move)
	}
	return s.game
}
