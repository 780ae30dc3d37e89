package web

import "example.org/gridmatch/internal/query"

// A moveChart has a bar for each move that was not undone, and one for the final
// board. Its units are moves across and squares up.
type moveChart struct {
	Top  int
	Bars []moveBar
}

// A moveBar has Possible and Lost only if there is a review.
type moveBar struct {
	Move     int
	Cleared  int
	Possible int // the best score that the move left in reach
	Lost     int
}

func newMoveChart(t timeline, record query.Record) moveChart {
	chart := moveChart{Top: max(record.Par.Best, 1)}
	review := record.Review
	for i, at := range t.kept {
		bar := moveBar{Move: i + 1, Cleared: t.cleared(t.steps[at].head)}
		if i < len(review) {
			bar.Possible, bar.Lost = review[i].BestAfter, review[i].Lost()
		}
		chart.Top = max(chart.Top, bar.Cleared, bar.Possible+bar.Lost)
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}
