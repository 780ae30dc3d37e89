package query

import (
	"context"
	"sync"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// withMatch adds what rules.May needs to know of a game's match, if it has one.
// Its score becomes the one that counted, which is the most that it has had.
func (q *Queries) withMatch(ctx context.Context, viewer rules.Viewer, g rules.Game) (rules.Game, error) {
	if g.Mode != gamelog.Match {
		return g, nil
	}
	access, err := q.store.MatchAccess(ctx, g.ID, viewer.Player)
	if err != nil {
		return g, err
	}
	if access.Code != 0 && access.Closed && g.State == gamelog.Playing {
		// Reading the match ends its open games, if nobody has done so yet.
		if _, _, err := q.store.Match(ctx, access.Code); err != nil {
			return g, err
		}
		g, err = q.store.Game(ctx, g.ID)
		if err != nil {
			return g, err
		}
	}
	g.Match = access
	if g.Undos > 0 {
		g.Cleared, err = q.store.MostCleared(ctx, g.ID)
	}
	return g, err
}

// recordLook comes before an admin or a teacher is shown another's entry.
func (q *Queries) recordLook(ctx context.Context, viewer rules.Viewer, action rules.Action, g rules.Game) error {
	if action == rules.VoidGame || !rules.CostsRank(viewer, g) {
		return nil
	}
	return q.store.RecordLook(ctx, g.Match.Code, viewer.Player)
}

// A pass is for one entry. A teacher's is asked for again when their students or classes change.
type pass struct {
	game     gamelog.ID
	students int // the edition of their list
}

// entryPasses are the entries that one watcher has been let in to. Asking takes
// the database, and may cost the watcher their rank, so it is done once for each
// game, and never while drawing.
type entryPasses struct {
	ask  func(gamelog.ID) (rules.Game, error)
	wake func()

	mu       sync.Mutex
	granted  map[pass]bool // false until the answer is yes
	panicked string
}

func (q *Queries) newEntryPasses(ctx context.Context, viewer rules.Viewer, wake func()) *entryPasses {
	ask := func(id gamelog.ID) (rules.Game, error) { return q.Game(ctx, viewer, rules.WatchGame, id) }
	return &entryPasses{ask: ask, wake: wake, granted: map[pass]bool{}}
}

// allow reports whether the watcher has a pass. If they have not asked for one,
// it asks, and wakes them if the answer is yes.
func (p *entryPasses) allow(wanted pass) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.panicked != "" {
		panic(p.panicked) // here, where it ends only the watcher's session
	}
	granted, asked := p.granted[wanted]
	if !asked {
		p.granted[wanted] = false
		go p.request(wanted)
	}
	return granted
}

func (p *entryPasses) request(wanted pass) {
	defer func() {
		value := recover()
		if value != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.panicked = fault.PanicReport(value)
			p.wake()
		}
	}()
	_, err := p.ask(wanted.game)
	p.mu.Lock()
	p.granted[wanted] = err == nil
	if rules.IsTrouble(err) {
		delete(p.granted, wanted) // so that the next move asks again
	}
	p.mu.Unlock()
	if err == nil {
		p.wake()
	}
}
