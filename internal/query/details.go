package query

import (
	"context"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Detail is a game with the figures that take more reading.
type Detail struct {
	Game  rules.Game
	Par   int // 0 if it is not ready, or the viewer may not see it
	Tempo rules.Tempo
}

// Details adds to a page of games that Games has given a viewer.
func (q *Queries) Details(ctx context.Context, viewer rules.Viewer, games []rules.Game) ([]Detail, error) {
	ids := make([]gamelog.ID, len(games))
	for i, g := range games {
		ids[i] = g.ID
	}
	pars, err := q.store.Pars(ctx, ids)
	if err != nil {
		return nil, err
	}
	tempos, err := q.store.Tempos(ctx, games)
	if err != nil {
		return nil, err
	}
	details, now := make([]Detail, len(games)), q.clock.Now()
	for i, g := range games {
		par := pars[g.ID]
		switch {
		case rules.May(viewer, rules.SeePar, g, now) != nil:
			par = 0
		case g.Rules().Clearable:
			par = g.Squares
		case par > 0:
			par = max(par, g.Cleared)
		}
		details[i] = Detail{g, par, tempos[g.ID]}
	}
	return details, nil
}
