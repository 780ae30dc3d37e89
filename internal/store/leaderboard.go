package store

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Top returns a table's first rows, keeping only players who match names. Each
// row has its rank in the whole table. A limit of 0 means all.
func (s *Store) Top(ctx context.Context, t rules.Table, names rules.Pattern, limit int) (rows []rules.Standing, err error) {
	for page, err := range s.TopPages(ctx, t, names, limit) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, page...)
	}
	return rows, nil
}

// TopPages is Top a page at a time. Between pages it holds no connection and no
// lock, so a reader may be as slow as it likes.
func (s *Store) TopPages(ctx context.Context, t rules.Table, names rules.Pattern, limit int) iter.Seq2[[]rules.Standing, error] {
	if limit == 0 {
		limit = math.MaxInt
	}
	return func(yield func([]rules.Standing, error) bool) {
		switch {
		case names.IsName():
			yield(s.rowNamed(ctx, t, string(names)))
		case names == "" && isKept(t) && limit <= page:
			rows, err := queryOf(t, false).first(ctx, s.read, sqlOrder[t.By], limit)
			for i := range rows {
				rows[i].Rank = i + 1
			}
			yield(rows, err)
		default:
			s.walk(ctx, t, names, limit, yield)
		}
	}
}

func (s *Store) rowNamed(ctx context.Context, t rules.Table, name string) ([]rules.Standing, error) {
	player, err := s.PlayerNamed(ctx, name)
	if errors.Is(err, rules.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.Around(ctx, t, player.ID, 0)
}

// walk goes on from the last row of each page, wherever that now is in the
// table, so that others' games neither repeat a row nor hide one.
func (s *Store) walk(ctx context.Context, t rules.Table, names rules.Pattern, limit int, yield func([]rules.Standing, error) bool) {
	matches := names.Matcher()
	var last *rules.Standing
	for ; limit > 0; limit -= page {
		rows, err := s.look(ctx, t, func(c *cachedTable) (places []int) {
			for i := c.placeAfter(last); i < len(c.rows) && len(places) < min(limit, page); i++ {
				if matches(c.rows[i].Name) {
					places = append(places, i)
				}
			}
			return places
		})
		if len(rows) == page {
			last = new(rows[page-1])
		}
		if !yield(rows, err) || len(rows) < page {
			return
		}
	}
}

func (c *cachedTable) placeAfter(row *rules.Standing) int {
	if row == nil {
		return 0
	}
	place, found := slices.BinarySearchFunc(c.rows, row, c.order)
	if found {
		place++
	}
	return place
}

// Around returns a player's row with up to reach rows on each side, or no rows
// if they are not in the table.
func (s *Store) Around(ctx context.Context, t rules.Table, player rules.PlayerID, reach int) ([]rules.Standing, error) {
	if reach == 0 && isKept(t) && t.Class == 0 {
		c := s.tables.get(t)
		if !c.loaded.Load() {
			defer s.loadSoon(t, c)
			return s.countedRow(ctx, t, player)
		}
	}
	return s.look(ctx, t, func(c *cachedTable) (places []int) {
		own, found := c.place(player)
		for i := max(own-reach, 0); found && i < min(own+reach+1, len(c.rows)); i++ {
			places = append(places, i)
		}
		return places
	})
}

func (s *Store) countedRow(ctx context.Context, t rules.Table, player rules.PlayerID) ([]rules.Standing, error) {
	rows, err := s.rowsOf(ctx, t, player)
	row := rows[player]
	if row == nil {
		return nil, err
	}
	row.Rank, err = s.countRank(ctx, t, row)
	if err != nil {
		return nil, err
	}
	return []rules.Standing{*row}, nil
}

// AddParAndForm fills in those fields of a page of rows, which are of one size.
func (s *Store) AddParAndForm(ctx context.Context, rows []rules.Standing) error {
	if len(rows) == 0 {
		return nil
	}
	var games idList[gamelog.ID]
	var players idList[rules.PlayerID]
	for _, row := range rows {
		games, players = append(games, row.Game), append(players, row.Player)
	}
	pars, err := s.Pars(ctx, games)
	if err != nil {
		return err
	}
	forms, w := map[rules.PlayerID]rules.Form{}, new(where)
	w.and(`size + 0 = ? AND player`+s.backend.dialect().inList, sizeColumn(rows[0].Size), players)
	err = s.read.each(ctx, func(row scanner) error {
		var player rules.PlayerID
		var f rules.Form
		err := row.Scan(&player, &f.Tenths, &f.Games, (*timeColumn)(&f.Latest))
		forms[player] = f
		return err
	}, `SELECT player, tenths, games, latest FROM forms`+w.String(), w.args...)
	for i := range rows {
		rows[i].Par, rows[i].Form = pars[rows[i].Game], forms[rows[i].Player]
	}
	return err
}
