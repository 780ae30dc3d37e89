package rules

import "example.org/gridmatch/engine"

// A Review is the solver's verdict on each move of a game that was not undone.
type Review []Verdict

// A Verdict judges one move. Its JSON form is stored.
type Verdict struct {
	At engine.Square `json:"at"`
	// BestBefore and BestAfter are the best final score of the whole game that
	// was still possible before and after the move.
	BestBefore int            `json:"before"`
	BestAfter  int            `json:"after"`
	Better     *engine.Square `json:"better,omitempty"` // keeps BestBefore in reach; nil if At does
	Proven     bool           `json:"proven,omitempty"` // both figures are proved
}

// Lost returns how many squares the move put out of reach.
func (v Verdict) Lost() int { return v.BestBefore - v.BestAfter }

// Worst returns the index of the move that lost the most, or -1 if none lost any.
func (r Review) Worst() int {
	worst, most := -1, 0
	for i, verdict := range r {
		if verdict.Lost() > most {
			worst, most = i, verdict.Lost()
		}
	}
	return worst
}
