package query

import (
	"context"
	"iter"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// Top returns a table's first rows, keeping only players who match names. Each
// row has its rank in the whole table. A limit of 0 means all.
func (q *Queries) Top(ctx context.Context, t rules.Table, names rules.Pattern, limit int) ([]rules.Standing, error) {
	return q.store.Top(ctx, t, names, limit)
}

// TopAfter is Top, without the first skip of the rows that match.
func (q *Queries) TopAfter(ctx context.Context, t rules.Table, names rules.Pattern, skip, limit int) ([]rules.Standing, error) {
	return q.store.TopAfter(ctx, t, names, skip, limit)
}

// MayReplay reports whether a viewer may open the game in a table's row.
func (q *Queries) MayReplay(viewer rules.Viewer, t rules.Table, row rules.Standing) bool {
	return row.Game != 0 && rules.May(viewer, rules.ReadGame, t.GameOf(row), q.clock.Now()) == nil
}

// TopPages is Top a page at a time, for a list of any length.
func (q *Queries) TopPages(ctx context.Context, t rules.Table, names rules.Pattern, limit int) iter.Seq2[[]rules.Standing, error] {
	return q.store.TopPages(ctx, t, names, limit)
}

// AddParAndForm fills in those fields of a page of a table. A form that does not
// stand is left out.
func (q *Queries) AddParAndForm(ctx context.Context, t rules.Table, rows []rules.Standing) error {
	err := q.store.AddParAndForm(ctx, rows)
	now := q.clock.Now()
	for i, row := range rows {
		if t.Day != "" {
			rows[i].Par = row.Squares // a daily can always be cleared
		}
		if !row.Form.Stands(now) {
			rows[i].Form = rules.Form{}
		}
	}
	return err
}

// Form returns a player's form at a size, with its rank if it stands.
func (q *Queries) Form(ctx context.Context, player rules.PlayerID, size engine.Size) (rules.Form, error) {
	return q.store.Form(ctx, player, size, q.clock.Now())
}

// FormHistory returns how a player's form at a size has lately moved, oldest first.
func (q *Queries) FormHistory(ctx context.Context, player rules.PlayerID, size engine.Size) ([]rules.FormPoint, error) {
	return q.store.FormHistory(ctx, player, size)
}

// neighbours is how many rows are shown on each side of the player's own.
const neighbours = 2

// Standings returns at most limit rows of a leaderboard: its top, and a player's
// own row with its neighbours wherever they rank.
func (q *Queries) Standings(ctx context.Context, l Leaderboard, player rules.PlayerID, limit int) ([]rules.Standing, error) {
	table := q.Table(l)
	top, err := q.store.Top(ctx, table, "", limit)
	if err != nil || len(top) < limit {
		return top, err
	}
	around, err := q.store.Around(ctx, table, player, neighbours)
	if len(around) == 0 || around[len(around)-1].Rank <= limit {
		return top, err
	}
	return append(top[:max(limit-len(around), 0)], around...), err
}

// StandingOf returns a player's row, or the zero Standing if they have none or
// the store cannot say.
func (q *Queries) StandingOf(ctx context.Context, t rules.Table, player rules.PlayerID) rules.Standing {
	rows, _ := q.store.Around(ctx, t, player, 0)
	if len(rows) == 0 {
		return rules.Standing{}
	}
	return rows[0]
}
