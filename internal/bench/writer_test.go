//go:build linux

package bench

import (
	"errors"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// A writer stores games as a server would, a move at a time.
type writer struct {
	*store.Store
	node  *store.Node
	b     *testing.B
	close func()
}

func openWriter(b *testing.B, o store.Options) *writer {
	s, err := store.Open(b.Context(), o)
	must(b, err)
	node, err := s.Join(b.Context())
	must(b, err)
	w := &writer{s, node, b, sync.OnceFunc(func() { must(b, errors.Join(node.Close(), s.Close())) })}
	b.Cleanup(w.close)
	return w
}

func (w *writer) enrol(name string) rules.Presence {
	first := engine.Ladder()[0]
	p, err := w.Enrol(rules.Player{ID: rules.NewPlayerID(), Name: name, Size: first, Reached: first}, rules.Fingerprint("SHA256:"+name), "", time.Now())
	must(w.b, err)
	return rules.Presence{ID: rules.NewVisitID(), Player: p.ID, Name: name, Method: rules.ByKey, Since: time.Now()}
}

// whole is more moves than any game has.
const whole = engine.MaxRows * engine.MaxCols

// play stops at the end of the game, or after so many moves.
func (w *writer) play(v rules.Presence, mode gamelog.Mode, board engine.Board, started time.Time, moves int) rules.Game {
	g := rules.Game{ID: gamelog.NewID(), Player: v.Player, Mode: mode, Board: board, Started: started, Played: started}
	for p := gamelog.Start(board); p.State == gamelog.Playing && g.Moves < moves; {
		g.Played = g.Played.Add(2 * time.Second)
		e := gamelog.Event{Elapsed: g.Played.Sub(g.Started), Do: gamelog.Move, At: p.Board().Moves()[0]}
		p, _ = p.Do(e.Do, e.At) // it is legal
		e.Cleared = p.Cleared()
		events := []gamelog.Event{e}
		if p.Finished() {
			p, _ = p.Do(gamelog.Finish, e.At)
			g.Finished, events = g.Played, append(events, gamelog.Event{Elapsed: e.Elapsed, Do: gamelog.Finish, Cleared: e.Cleared})
		}
		g = g.At(p)
		must(w.b, w.node.Append(v, g, events))
	}
	return g
}
