package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.org/gridmatch/engine"
)

// A Table names one leaderboard.
type Table struct {
	Size    engine.Size
	Since   time.Time // counts only games finished from then on; zero for all time
	Day     Day       // that day's daily instead of the ladder
	ByTotal bool
}

// kept reports whether the table is in the standings, and so costs the same
// however many games there are. The others are added up from their games.
func (t Table) kept() bool { return t.Since.IsZero() && t.Day == "" }

// Top returns a table's first rows, keeping only players who match names. Each
// row has its rank in the whole table. A limit of 0 means all.
func (s *Store) Top(ctx context.Context, t Table, names Pattern, limit int) ([]Standing, error) {
	switch {
	case names == "" && t.kept() && limit > 0:
		order := `s.merit, s.game`
		if t.ByTotal {
			order = `s.total DESC, ` + order
		}
		rows, err := list(ctx, s.read, scanStanding, selectStandings+` AND s.size = $1 ORDER BY `+order+` LIMIT $2`, sizeColumn(t.Size), limit)
		return numbered(rows, 1), err
	case names.IsName():
		player, err := s.PlayerNamed(ctx, string(names))
		if errors.Is(err, ErrNotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return s.Around(ctx, t, player.ID, 0)
	}
	matches, err := s.matcher(ctx, names)
	if err != nil {
		return nil, err
	}
	whole, err := s.whole(ctx, t)
	var rows []Standing
	for _, row := range whole {
		if matches(row.Player) && (limit == 0 || len(rows) < limit) {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (s *Store) matcher(ctx context.Context, names Pattern) (func(PlayerID) bool, error) {
	if names == "" {
		return func(PlayerID) bool { return true }, nil
	}
	w := new(where)
	condition, arg := names.condition()
	w.and(condition, arg)
	ids, err := list(ctx, s.read, scanOne[PlayerID], `SELECT id FROM players`+w.String(), w.args...)
	slices.Sort(ids)
	return func(id PlayerID) bool {
		_, found := slices.BinarySearch(ids, id)
		return found
	}, err
}

// Around returns a player's row with up to reach rows on each side, or no rows
// if they are not in the table.
func (s *Store) Around(ctx context.Context, t Table, player PlayerID, reach int) ([]Standing, error) {
	if !t.kept() || t.ByTotal {
		whole, err := s.whole(ctx, t)
		i := slices.IndexFunc(whole, func(row Standing) bool { return row.Player == player })
		if i < 0 {
			return nil, err
		}
		return slices.Clone(whole[max(i-reach, 0):min(i+reach+1, len(whole))]), nil
	}
	own, err := scanStanding(s.read.row(ctx, selectStandings+` AND s.player = $1 AND s.size = $2`, player, sizeColumn(t.Size)))
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if own.Rank, err = rankOf(ctx, s.read, own); err != nil || reach == 0 {
		return []Standing{own}, err
	}
	neighbours := func(side string) ([]Standing, error) {
		return list(ctx, s.read, scanStanding, selectStandings+` AND s.size = $1 AND (s.merit, s.game) `+side+` LIMIT $4`,
			sizeColumn(t.Size), own.merit(), own.Game, reach)
	}
	above, aboveErr := neighbours(`< ($2, $3) ORDER BY s.merit DESC, s.game DESC`)
	below, belowErr := neighbours(`> ($2, $3) ORDER BY s.merit, s.game`)
	slices.Reverse(above)
	return numbered(slices.Concat(above, []Standing{own}, below), own.Rank-len(above)), errors.Join(aboveErr, belowErr)
}

func numbered(rows []Standing, first int) []Standing {
	for i := range rows {
		rows[i].Rank = first + i
	}
	return rows
}

// A tableCache shares whole tables among those who look at them. One is built
// at a time, so however many people ask, it takes one core at most.
type tableCache struct {
	mu       sync.Mutex
	revision int64
	tables   map[Table][]Standing
}

const cachedTables = 16

// whole returns rows that the caller must not change.
func (s *Store) whole(ctx context.Context, t Table) ([]Standing, error) {
	revision, err := s.Revision(ctx)
	if err != nil {
		return nil, err
	}
	t.Since = t.Since.UTC() // so that equal times are equal keys
	c := &s.tables
	c.mu.Lock()
	defer c.mu.Unlock()
	if rows, ok := c.tables[t]; ok && c.revision >= revision {
		return rows, nil
	}
	// Reading it again lets everyone who has queued meanwhile share this result.
	if revision, err = s.Revision(ctx); err != nil {
		return nil, err
	}
	if c.tables == nil || c.revision != revision || len(c.tables) >= cachedTables {
		c.revision, c.tables = revision, map[Table][]Standing{}
	}
	rows, err := s.addUp(ctx, t)
	if err == nil {
		c.tables[t] = rows
	}
	return rows, err
}

func (s *Store) addUp(ctx context.Context, t Table) ([]Standing, error) {
	query, args := selectStandings+` AND s.size = $1`, []any{sizeColumn(t.Size)}
	if t.Day != "" {
		query, args = selectResults+` WHERE `+dailyResult+` AND g.size + 0 = $1 AND g.day = $2`, append(args, t.Day)
	} else if !t.kept() {
		query, args = selectResults+` WHERE g.ranked AND g.size = $1 AND g.finished_at >= $2`, append(args, timeColumn(t.Since))
	}
	players := map[PlayerID]Standing{}
	if err := s.read.each(ctx, func(row scanner) error {
		result, err := scanStanding(row)
		players[result.Player] = players[result.Player].with(result)
		return err
	}, query, args...); err != nil {
		return nil, err
	}
	order := byBest
	if t.ByTotal {
		order = byTotal
	}
	return numbered(slices.SortedFunc(maps.Values(players), order), 1), nil
}
