package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.org/gridmatch/internal/rules"
)

type nodeID int64

// sweepEvery is how often the visits of dead processes are removed. Nothing
// waits for it: whoever meets such a visit checks for themselves.
const sweepEvery = 5 * time.Second

// A Node is one process's share of the visits. It keeps them in memory too, so
// that it can put the store right after any spell of trouble.
type Node struct {
	store *Store
	id    nodeID

	// Only Poll and Close touch these.
	lifeline lifeline
	swept    time.Time

	mu       sync.Mutex
	visits   map[rules.VisitID]rules.Presence
	unsynced map[rules.VisitID]bool
}

// Join makes this process known as alive until Close, or until it dies.
func (s *Store) Join(ctx context.Context) (*Node, error) {
	n := &Node{store: s, id: nodeID(randomID()), visits: map[rules.VisitID]rules.Presence{}, unsynced: map[rules.VisitID]bool{}}
	var err error
	n.lifeline, err = s.backend.hold(ctx, n.id)
	return n, err
}

// Close frees every game that the node's visits hold.
func (n *Node) Close() error {
	if n.lifeline == nil {
		return nil
	}
	return n.lifeline.Close()
}

// Announce records a new or changed visit, without waiting for the disk.
func (n *Node) Announce(v rules.Presence) {
	n.remember(v)
	n.store.writer.submit(&job{write: n.sync(v.ID), done: func(err error) { n.synced(v.ID, err) }})
}

// Leave removes a visit. It waits briefly, so that the player finds their game
// free however soon they return, but can leave when the database is in trouble.
func (n *Node) Leave(id rules.VisitID) {
	n.mu.Lock()
	delete(n.visits, id)
	n.mu.Unlock()
	n.store.writer.waitBriefly(n.sync(id), func(err error) { n.synced(id, err) })
}

// Recheck has Poll return a visit as soon as the store takes writes.
func (n *Node) Recheck(id rules.VisitID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.unsynced[id] = true
}

func (n *Node) remember(v rules.Presence) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.visits[v.ID] = v
}

func (n *Node) synced(id rules.VisitID, err error) {
	if err != nil {
		n.Recheck(id)
	}
}

// sync makes the store agree with memory as it is when the write runs.
func (n *Node) sync(id rules.VisitID) write {
	return func(ctx context.Context, tx *runner) error {
		n.mu.Lock()
		v, here := n.visits[id]
		n.mu.Unlock()
		if err := tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player IN ($2, (SELECT watching FROM visits WHERE id = $1))`,
			id, v.Watching); err != nil {
			return err
		}
		if !here {
			return tx.exec(ctx, `DELETE FROM visits WHERE id = $1`, id)
		}
		return n.put(ctx, tx, v)
	}
}

// put starts a visit as nudged if it has missed a ban or has watchers to learn of.
func (n *Node) put(ctx context.Context, tx *runner, v rules.Presence) error {
	return tx.exec(ctx, `INSERT INTO visits (id, node, player, name, method, game, watching, since, nudged)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8,
			EXISTS (SELECT 1 FROM players WHERE id = $3 AND banned) OR EXISTS (SELECT 1 FROM visits WHERE watching <> 0 AND watching = $3))
		ON CONFLICT (id) DO UPDATE SET player = $3, name = $4, method = $5, game = $6, watching = $7, nudged = visits.nudged OR excluded.nudged`,
		v.ID, n.id, v.Player, v.Name, v.Method, v.Game, v.Watching, timeColumn(v.Since))
}

// Poll keeps the node alive, and returns the visits that should look at the
// store again. Call it several times a second, from one goroutine. Polling
// needs no NOTIFY, whose commits would lock the whole of PostgreSQL.
func (n *Node) Poll(ctx context.Context, now time.Time) ([]rules.VisitID, error) {
	if err := n.keepAlive(ctx); err != nil {
		return nil, err
	}
	nudged, err := list(ctx, n.store.read, scanOne[rules.VisitID], `SELECT id FROM visits WHERE nudged AND node = $1`, n.id)
	if err != nil {
		return nil, err
	}
	if len(nudged) > 0 {
		// Cleared before the visits look, so that a later nudge is never lost.
		err = n.store.writer.do(func(ctx context.Context, tx *runner) error {
			more, err := list(ctx, tx, scanOne[rules.VisitID], `UPDATE visits SET nudged = FALSE WHERE nudged AND node = $1 RETURNING id`, n.id)
			nudged = append(nudged, more...)
			return err
		})
	}
	resynced, resyncErr := n.resync()
	if now.Sub(n.swept) >= sweepEvery {
		n.swept = now
		err = errors.Join(err, n.sweep(ctx), n.store.finishScrub(ctx))
	}
	nudged = append(nudged, resynced...)
	slices.Sort(nudged)
	return slices.Compact(nudged), errors.Join(err, resyncErr)
}

func (n *Node) keepAlive(ctx context.Context) (err error) {
	if n.lifeline != nil {
		if n.lifeline.check(ctx) == nil {
			return nil
		}
		n.lifeline.Close()
	}
	n.lifeline, err = n.store.backend.hold(ctx, n.id)
	if err != nil {
		return err
	}
	// Others may have taken this node for dead, and swept its visits away.
	n.mu.Lock()
	defer n.mu.Unlock()
	for id := range n.visits {
		n.unsynced[id] = true
	}
	return nil
}

// resync repeats the announcements that failed, and returns whose they were.
func (n *Node) resync() ([]rules.VisitID, error) {
	n.mu.Lock()
	ids := slices.Collect(maps.Keys(n.unsynced))
	clear(n.unsynced)
	n.mu.Unlock()
	results := make(chan error, len(ids))
	for _, id := range ids {
		n.store.writer.submit(&job{write: n.sync(id), done: func(err error) { n.synced(id, err); results <- err }})
	}
	var failure error
	for range ids {
		if err := <-results; err != nil {
			failure = err
		}
	}
	if failure != nil {
		return nil, failure
	}
	return ids, nil
}

func (n *Node) sweep(ctx context.Context) error {
	// Two ranges, so that the index skips this node's own visits.
	others, err := list(ctx, n.store.read, scanOne[nodeID],
		`SELECT node FROM visits WHERE node < $1 UNION SELECT node FROM visits WHERE node > $1`, n.id)
	for _, other := range others {
		alive, unknown := n.store.backend.alive(ctx, n.store.read, other)
		if unknown != nil || alive {
			continue
		}
		err = errors.Join(err, n.store.writer.do(func(ctx context.Context, tx *runner) error {
			alive, err := n.store.backend.alive(ctx, tx, other)
			if err != nil || alive {
				return err
			}
			if err := tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player IN (SELECT watching FROM visits WHERE node = $1)`, other); err != nil {
				return err
			}
			return tx.exec(ctx, `DELETE FROM visits WHERE node = $1`, other)
		}))
	}
	return err
}
