package store

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"example.org/gridmatch/internal/rules"
)

// A tableCache holds the tables that need adding up or counting through, for all
// who look at them. After the first look, a table only reads the players whose
// rows have changed.
type tableCache struct {
	// building lets any number of people ask for new tables, on one core at most.
	building sync.Mutex

	mu     sync.Mutex
	tables map[rules.Table]*cachedTable
}

const cachedTables = 48 // all that the leaderboard screen offers, and a few more

type cachedTable struct {
	used time.Time // guarded by the cache's lock

	mu       sync.RWMutex
	built    bool
	revision int64
	rows     []*rules.Standing // in order, and without ranks, so that a change moves only pointers
	of       map[rules.PlayerID]*rules.Standing
}

func (c *tableCache) get(t rules.Table) *cachedTable {
	t.Since = t.Since.UTC() // so that equal times are equal keys
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tables[t] == nil {
		if len(c.tables) == cachedTables {
			delete(c.tables, slices.MinFunc(slices.Collect(maps.Keys(c.tables)), func(a, b rules.Table) int {
				return c.tables[a].used.Compare(c.tables[b].used)
			}))
		}
		c.tables[t] = &cachedTable{}
	}
	c.tables[t].used = time.Now()
	return c.tables[t]
}

// look brings a table up to date, and returns the rows that pick chooses by
// their places in it.
func (s *Store) look(ctx context.Context, t rules.Table, pick func(*cachedTable) []int) (rows []rules.Standing, err error) {
	c := s.tables.get(t)
	if err := s.catchUp(ctx, t, c); err != nil {
		return nil, err
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, i := range pick(c) {
		rows = append(rows, *c.rows[i])
		rows[len(rows)-1].Rank = i + 1
	}
	return rows, nil
}

func (s *Store) catchUp(ctx context.Context, t rules.Table, c *cachedTable) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The rows may be newer than this, and then are only read once more.
	revision, err := s.Revision(ctx)
	if err != nil || c.built && revision == c.revision {
		return err
	}
	var changed []rules.PlayerID
	if c.built {
		if changed, c.built, err = s.revisedBetween(ctx, c.revision, revision); err != nil {
			return err
		}
	}
	if !c.built {
		changed, err = nil, s.build(ctx, t, c)
	}
	for _, player := range changed {
		var fresh map[rules.PlayerID]*rules.Standing
		if fresh, err = s.addUp(ctx, t, player); err != nil {
			break
		}
		c.replace(t, player, fresh[player])
	}
	if err == nil {
		c.built, c.revision = true, revision
	}
	return err
}

func (s *Store) build(ctx context.Context, t rules.Table, c *cachedTable) (err error) {
	if t.Day == "" { // a daily's is small, and a player who has just finished is waiting
		s.tables.building.Lock()
		defer s.tables.building.Unlock()
	}
	c.of, err = s.addUp(ctx, t, 0)
	c.rows = slices.SortedFunc(maps.Values(c.of), tableOrder(t))
	return err
}

// place returns where a player's row is, if they have one.
func (c *cachedTable) place(t rules.Table, player rules.PlayerID) (int, bool) {
	if c.of[player] == nil {
		return 0, false
	}
	return slices.BinarySearchFunc(c.rows, c.of[player], tableOrder(t))
}

// replace removes the player's row if there is no new one.
func (c *cachedTable) replace(t rules.Table, player rules.PlayerID, row *rules.Standing) {
	if i, found := c.place(t, player); found {
		c.rows = slices.Delete(c.rows, i, i+1)
		delete(c.of, player)
	}
	if row != nil {
		i, _ := slices.BinarySearchFunc(c.rows, row, tableOrder(t))
		c.rows, c.of[player] = slices.Insert(c.rows, i, row), row
	}
}

// addUp returns one player's row, or with 0 everyone's.
func (s *Store) addUp(ctx context.Context, t rules.Table, player rules.PlayerID) (map[rules.PlayerID]*rules.Standing, error) {
	w, query, from := new(where), selectResults, "g"
	// "+ 0" keeps SQLite from an index that is worse than the player's or the day's.
	switch {
	case isKept(t):
		query, from = standingColumns+standingsJoin, "s"
		w.and(`g.id = s.game AND s.size = ?`, sizeColumn(t.Size))
	case t.Day != "":
		w.and(dailyResult+` AND g.size + 0 = ? AND g.day = ?`, sizeColumn(t.Size), t.Day)
	case player != 0:
		w.and(`g.ranked AND g.size + 0 = ? AND g.finished_at >= ?`, sizeColumn(t.Size), timeColumn(t.Since))
	default:
		w.and(`g.ranked AND g.size = ? AND g.finished_at >= ?`, sizeColumn(t.Size), timeColumn(t.Since))
	}
	if player != 0 {
		w.and(from+`.player = ?`, player)
	}
	rows := map[rules.PlayerID]*rules.Standing{}
	return rows, s.read.each(ctx, func(row scanner) error {
		result, err := scanStanding(row)
		if old := rows[result.Player]; old != nil {
			result = addStandings(*old, result)
		}
		rows[result.Player] = &result
		return err
	}, query+w.String(), w.args...)
}
