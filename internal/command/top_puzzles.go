package command

import (
	"cmp"
	"context"
	"errors"
	"math"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

type ratingRecord struct {
	Rank   int    `json:"rank"`
	Player string `json:"player"`
	Rating int    `json:"rating"`
	Solved int    `json:"solved"`
	Tried  int    `json:"tried"`
}

// topPuzzles is top --puzzles. It reports whether the limit has left rows out.
func (e Env) topPuzzles(ctx context.Context, c call, flags topFlags, as format, limit int) (cutShort bool, err error) {
	if flags.size != "" {
		return false, Usage(errors.New("puzzles have one table for every size: leave the size out"))
	}
	if err := flags.choices().ForPuzzles(); err != nil {
		return false, Usage(err)
	}
	var wanted rules.RatingFilter
	if wanted.Class, err = flags.classID(ctx, c); err != nil {
		return false, err
	}
	if wanted.Names, err = flags.names(ctx, c, wanted.Class); err != nil {
		return false, err
	}
	pages := func(yield func([]rules.RatedPlayer, error) bool) {
		left := cmp.Or(limit, math.MaxInt)
		// One row more than is wanted shows whether any are left out.
		for rows, err := range c.Queries.RatingPages(ctx, wanted, limit+min(limit, 1)) {
			cutShort = len(rows) > left
			rows = rows[:min(len(rows), left)]
			left -= len(rows)
			if !yield(rows, err) {
				return
			}
		}
	}
	err = report[rules.RatedPlayer, ratingRecord]{
		record: func(p rules.RatedPlayer) ratingRecord {
			return ratingRecord{p.Rank, p.Name, p.Points, p.Solved, p.Tried}
		},
		text:  func(rows []rules.RatedPlayer, _ bool) []string { return wording.Ratings(rows).Lines(e.output()) },
		empty: wording.NoRatings,
	}.print(e.Console, as, pages)
	return cutShort, err
}
