package web

import (
	"context"
	"fmt"
	"net/http"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// puzzles stands in a leaderboard's address in place of a size.
const puzzles = "puzzles"

func (s *Server) topPuzzles(r *http.Request, a topAddress) (*Response, error) {
	if err := a.ForPuzzles(); err != nil {
		return nil, badRequest(err)
	}
	if err := affordable(r); err != nil { // the database ranks every rating each time
		return nil, err
	}
	v := topView{Sizes: a.sizeTabs(), Form: filterForm{Kept: a.values(), Player: a.player}}
	v.Form.Kept.Del("player")
	if err := v.fillRows(r.Context(), &a, s.ratings); err != nil {
		return nil, err
	}
	v.tableWords = tableWords{
		Heading: "Puzzle ratings", Measure: "Rating", Aside: "Solved", Played: "Tried", When: "Last played",
		Explanation: fmt.Sprintf("A rating starts at %d. Solving a hard puzzle raises it most, and failing an easy one lowers it most.", rules.FirstRating),
		Empty:       wording.NoRatings, Joinable: true,
	}.narrowed(a)
	return s.showTop(r, v)
}

// ratings is a rowSource.
func (s *Server) ratings(ctx context.Context, names rules.Pattern, skip, limit int) ([]standingRow, error) {
	wanted := rules.RatingFilter{Names: names}
	if names == "" {
		wanted.AfterRank, skip = skip, 0
	}
	rated, err := s.config.Queries.Ratings(ctx, wanted, skip+limit)
	var rows []standingRow
	for _, p := range rated[min(skip, len(rated)):] {
		rows = append(rows, standingRow{
			Standing: rules.Standing{Rank: p.Rank, Player: p.Player, Name: p.Name},
			Figure:   fmt.Sprint(p.Points), Value: p.Points, OutOf: rated[0].Points, Aside: fmt.Sprint(p.Solved), Played: p.Tried,
			Date: p.Latest.In(s.config.Clock.Zone).Format(dateLayout),
		})
	}
	return rows, err
}
