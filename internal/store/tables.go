package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// How many tables a process holds. Each kind only ever pushes out its own.
const (
	commonTables = 48 // the 45 that screens offer, and a few of yesterday's
	oddTables    = 15 // three of `top --since`, at every size
)

// A tableCache holds whole tables in order, for all who look at them. After the
// first look, a table only reads the players whose rows have changed.
type tableCache struct {
	// loadingOdd lets any number of people ask for odd tables, on one core at most.
	loadingOdd turn

	ctx        context.Context // of loading in the background
	cancel     context.CancelFunc
	background sync.WaitGroup

	mu     sync.Mutex
	tables map[rules.Table]*cachedTable
}

func newTableCache() *tableCache {
	c := &tableCache{loadingOdd: newTurn(), tables: map[rules.Table]*cachedTable{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (c *tableCache) close() {
	c.cancel()
	c.background.Wait()
}

type cachedTable struct {
	// The cache's lock guards these two.
	common bool
	usedAt time.Time

	loaded    atomic.Bool
	ranksSaid atomic.Int64 // before it was loaded

	turn     turn // guards the rest
	revision int64
	order    func(a, b *rules.Standing) int
	rows     []*rules.Standing // in order, and without ranks, so that a change moves only pointers
	of       rowsByPlayer
}

func isCommon(t rules.Table) bool { return t.Offered || isKept(t) }

// get never keeps a class's table, which is small, and changes with its roster.
func (c *tableCache) get(t rules.Table) *cachedTable {
	key := t
	key.Since, key.Until, key.Offered = t.Since.UTC(), t.Until.UTC(), false // so that equal tables are equal keys
	c.mu.Lock()
	defer c.mu.Unlock()
	table := c.tables[key]
	if table == nil {
		table = &cachedTable{turn: newTurn(), order: rowOrder(t.By)}
	}
	grown := table.usedAt.IsZero() || isCommon(t) && !table.common
	table.usedAt, table.common = time.Now(), table.common || isCommon(t)
	if grown && t.Class == 0 {
		c.tables[key] = table
		c.trim(table.common)
	}
	return table
}

// trim drops the table of one kind that was used longest ago, if there are too many.
func (c *tableCache) trim(common bool) {
	most := oddTables
	if common {
		most = commonTables
	}
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(c.tables)), func(t rules.Table) bool { return c.tables[t].common != common })
	if len(keys) > most {
		delete(c.tables, slices.MinFunc(keys, func(a, b rules.Table) int { return c.tables[a].usedAt.Compare(c.tables[b].usedAt) }))
	}
}

// look brings a table up to date, and returns the rows that pick chooses by
// their places in it.
func (s *Store) look(ctx context.Context, t rules.Table, pick func(*cachedTable) []int) (rows []rules.Standing, err error) {
	// The rows may be newer than this, and then are only read once more.
	revision, err := s.Revision(ctx)
	if err != nil {
		return nil, err
	}
	c := s.tables.get(t)
	if err := c.turn.take(ctx, s.limit); err != nil {
		return nil, err
	}
	defer c.turn.release()
	if err := s.catchUp(ctx, t, c, revision); err != nil {
		return nil, err
	}
	for _, place := range pick(c) {
		row := *c.rows[place]
		row.Rank = place + 1
		rows = append(rows, row)
	}
	return rows, nil
}

// catchUp changes nothing unless it succeeds, so no failure is kept as an answer.
func (s *Store) catchUp(ctx context.Context, t rules.Table, c *cachedTable, revision int64) error {
	if !c.loaded.Load() {
		return s.load(ctx, t, c, revision)
	}
	var err error
	if revision < c.revision { // another look got in first, or a backup has been restored
		revision, err = s.Revision(ctx)
	}
	if err != nil || revision == c.revision {
		return err
	}
	changed, known, err := s.revisedBetween(ctx, c.revision, revision)
	if err != nil {
		return err
	} else if !known {
		return s.load(ctx, t, c, revision)
	}
	fresh, err := s.rowsOf(ctx, t, changed...)
	if err != nil {
		return err
	}
	for _, player := range changed {
		c.replace(player, fresh[player])
	}
	c.revision = revision
	return nil
}

func (s *Store) load(ctx context.Context, t rules.Table, c *cachedTable, revision int64) error {
	if !isCommon(t) && t.Day == "" { // a daily's is small
		if err := s.tables.loadingOdd.take(ctx, s.limit); err != nil {
			return err
		}
		defer s.tables.loadingOdd.release()
	}
	rows, err := s.allRows(ctx, t)
	if err != nil {
		return err
	}
	c.of, c.rows, c.revision = rows, slices.SortedFunc(maps.Values(rows), c.order), revision
	c.loaded.Store(true)
	return nil
}

// loadSoon starts on a table when a rank in it is asked for the second time. A
// command that asks once never pays for the loading, and no player waits for it.
func (s *Store) loadSoon(t rules.Table, c *cachedTable) {
	if c.ranksSaid.Add(1) != 2 {
		return
	}
	s.tables.background.Go(func() {
		defer c.ranksSaid.Store(0) // so that a failure is tried again
		defer func() {
			value := recover()
			if value != nil {
				s.warn(errors.New("panic in loading a leaderboard: " + fault.PanicReport(value)))
			}
		}()
		_, _ = s.look(s.tables.ctx, t, func(*cachedTable) []int { return nil })
	})
}

// place returns where a player's row is, if they have one.
func (c *cachedTable) place(player rules.PlayerID) (int, bool) {
	if c.of[player] == nil {
		return 0, false
	}
	return slices.BinarySearchFunc(c.rows, c.of[player], c.order)
}

// replace removes the player's row if there is no new one.
func (c *cachedTable) replace(player rules.PlayerID, row *rules.Standing) {
	if row != nil && c.of[player] != nil && *row == *c.of[player] {
		return
	}
	place, found := c.place(player)
	if found {
		c.rows = slices.Delete(c.rows, place, place+1)
		delete(c.of, player)
	}
	if row != nil {
		place, _ = slices.BinarySearchFunc(c.rows, row, c.order)
		c.rows, c.of[player] = slices.Insert(c.rows, place, row), row
	}
}
