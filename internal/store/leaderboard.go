package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.org/gridmatch/internal/rules"
)

// isKept reports whether the table is in the standings. The others are added up
// from their games.
func isKept(t rules.Table) bool { return t.Since.IsZero() && t.Day == "" }

// tableOrder ends with the player, since in a cached table a game that has changed
// hands can be in two rows for a moment.
func tableOrder(t rules.Table) func(a, b *rules.Standing) int {
	return func(a, b *rules.Standing) int {
		if t.ByTotal && a.Total != b.Total {
			return b.Total - a.Total
		}
		return cmp.Or(byBest(*a, *b), cmp.Compare(a.Player, b.Player))
	}
}

// Top returns a table's first rows, keeping only players who match names. Each
// row has its rank in the whole table. A limit of 0 means all.
func (s *Store) Top(ctx context.Context, t rules.Table, names rules.Pattern, limit int) ([]rules.Standing, error) {
	switch {
	case names == "" && isKept(t) && limit > 0:
		order := `s.merit, s.game`
		if t.ByTotal {
			order = `s.total DESC, ` + order
		}
		rows, err := list(ctx, s.read, scanStanding, selectStandings+` AND s.size = $1 ORDER BY `+order+` LIMIT $2`, sizeColumn(t.Size), limit)
		return numbered(rows, 1), err
	case names.IsName():
		player, err := s.PlayerNamed(ctx, string(names))
		if errors.Is(err, rules.ErrNotFound) {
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
	return s.look(ctx, t, func(c *cachedTable) (places []int) {
		for i := 0; i < len(c.rows) && (limit == 0 || len(places) < limit); i++ {
			if matches(c.rows[i].Player) {
				places = append(places, i)
			}
		}
		return places
	})
}

func (s *Store) matcher(ctx context.Context, names rules.Pattern) (func(rules.PlayerID) bool, error) {
	if names == "" {
		return func(rules.PlayerID) bool { return true }, nil
	}
	w := new(where)
	condition, arg := nameCondition(names)
	w.and(condition, arg)
	ids, err := list(ctx, s.read, scanOne[rules.PlayerID], `SELECT id FROM players`+w.String(), w.args...)
	slices.Sort(ids)
	return func(id rules.PlayerID) bool {
		_, found := slices.BinarySearch(ids, id)
		return found
	}, err
}

// Around returns a player's row with up to reach rows on each side, or no rows
// if they are not in the table.
func (s *Store) Around(ctx context.Context, t rules.Table, player rules.PlayerID, reach int) ([]rules.Standing, error) {
	if !isKept(t) || t.ByTotal {
		return s.look(ctx, t, func(c *cachedTable) (places []int) {
			own, found := c.place(t, player)
			for i := max(own-reach, 0); found && i < min(own+reach+1, len(c.rows)); i++ {
				places = append(places, i)
			}
			return places
		})
	}
	own, err := scanStanding(s.read.row(ctx, selectStandings+` AND s.player = $1 AND s.size = $2`, player, sizeColumn(t.Size)))
	if errors.Is(err, rules.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if own.Rank, err = rankOf(ctx, s.read, own); err != nil || reach == 0 {
		return []rules.Standing{own}, err
	}
	neighbours := func(side string) ([]rules.Standing, error) {
		return list(ctx, s.read, scanStanding, selectStandings+` AND s.size = $1 AND (s.merit, s.game) `+side+` LIMIT $4`,
			sizeColumn(t.Size), meritOf(own), own.Game, reach)
	}
	above, aboveErr := neighbours(`< ($2, $3) ORDER BY s.merit DESC, s.game DESC`)
	below, belowErr := neighbours(`> ($2, $3) ORDER BY s.merit, s.game`)
	slices.Reverse(above)
	return numbered(slices.Concat(above, []rules.Standing{own}, below), own.Rank-len(above)), errors.Join(aboveErr, belowErr)
}

func numbered(rows []rules.Standing, first int) []rules.Standing {
	for i := range rows {
		rows[i].Rank = first + i
	}
	return rows
}
