package query

import (
	"context"
	"iter"
	"math"

	"example.org/gridmatch/internal/rules"
)

// Rating returns a player's puzzle rating, with its rank if it stands. Tried is
// 0 if they have none yet.
func (q *Queries) Rating(ctx context.Context, player rules.PlayerID) (rules.Rating, error) {
	return q.store.RankedRating(ctx, player, q.clock.Now())
}

// Ratings returns up to limit rows of the table of puzzle ratings, each with its
// rank in the whole table.
func (q *Queries) Ratings(ctx context.Context, f rules.RatingFilter, limit int) ([]rules.RatedPlayer, error) {
	return q.store.Ratings(ctx, f, q.clock.Now(), limit)
}

// RatingPages is Ratings a page at a time. A limit of 0 means all.
func (q *Queries) RatingPages(ctx context.Context, f rules.RatingFilter, limit int) iter.Seq2[[]rules.RatedPlayer, error] {
	const page = 2000
	if limit == 0 {
		limit = math.MaxInt
	}
	return func(yield func([]rules.RatedPlayer, error) bool) {
		for ; limit > 0; limit -= page {
			rows, err := q.Ratings(ctx, f, min(limit, page))
			if !yield(rows, err) || len(rows) < page {
				return
			}
			f.AfterRank = rows[page-1].Rank
		}
	}
}

// RatingsAround returns at most limit rows of the table of ratings: its top, and
// a player's own row with its neighbours wherever they rank.
func (q *Queries) RatingsAround(ctx context.Context, player rules.PlayerID, limit int) ([]rules.RatedPlayer, error) {
	top, err := q.Ratings(ctx, rules.RatingFilter{}, limit)
	if err != nil || len(top) < limit {
		return top, err
	}
	own, err := q.Rating(ctx, player)
	if err != nil || own.Rank <= limit {
		return top, err
	}
	around, err := q.Ratings(ctx, rules.RatingFilter{AfterRank: own.Rank - neighbours - 1}, 2*neighbours+1)
	return append(top[:max(limit-len(around), 0)], around...), err
}
