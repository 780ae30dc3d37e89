package play

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

func (v *Visit) review(ctx context.Context, arg string) Reply {
	id, err := v.idOrLastFinished(ctx, arg)
	if err != nil {
		return v.failed(err)
	}
	return v.Review(ctx, id)
}

// Review has the solver judge a finished game. Its Later ends in a ReplayScreen.
func (v *Visit) Review(ctx context.Context, id gamelog.ID) Reply {
	record, err := v.Record(ctx, id)
	if err == nil && record.Game.State != gamelog.Finished {
		err = fmt.Errorf("game %s is not finished, so it has no review", id)
	}
	if err == nil {
		err = errors.Join(v.withheld(record.Game, "review"), record.Fault)
	}
	if err != nil {
		return v.failed(err)
	}
	hub, owner := v.hub, solver.Owner(v.player.ID)
	return Reply{Later: func(ctx context.Context) func() Reply {
		last, _ := record.Log.Last() // Fault is nil
		steps, err := hub.solver.Review(ctx, owner, record.Log.Board, last.Line())
		if err == nil && len(steps) > 0 {
			// Par and the review must not tell two stories.
			found := rules.Par{Best: steps[0].BestBefore, Solved: true, Proven: steps[0].Proven || record.Par.Proven}
			found.Best = max(found.Best, record.Par.Best)
			record.Review, record.Par = steps, found
			_ = hub.store.RaisePar(record.Log.Board, found) // a par that is lost can be found again
		}
		return func() Reply {
			if err != nil {
				return v.failed(err)
			}
			return Reply{Show: ReplayScreen{record}}
		}
	}}
}

// A Review is the solver's verdict on each move that was not undone.
type Review []solver.Step

// Worst returns the index of the move that lost the most, or -1 if none lost any.
func (r Review) Worst() int {
	worst, most := -1, 0
	for i, step := range r {
		if lost := step.BestBefore - step.BestAfter; lost > most {
			worst, most = i, lost
		}
	}
	return worst
}

// Verdict judges one move, and says so where that rests on a guess.
func (r Review) Verdict(i int) string {
	step := r[i]
	lost := step.BestBefore - step.BestAfter
	switch {
	case lost == 0 && step.Proven:
		return fmt.Sprintf("Move %d, %s, kept the best score of %d in reach.", i+1, step.At, step.BestAfter)
	case lost == 0:
		return fmt.Sprintf("Move %d, %s: nothing better was found (not proved).", i+1, step.At)
	case step.Proven:
		return fmt.Sprintf("Move %d, %s, lost %s: %s was better.", i+1, step.At, Count(lost, "square"), step.Better)
	}
	return fmt.Sprintf("Move %d, %s, may have lost %s: %s looks better (not proved).", i+1, step.At, Count(lost, "square"), step.Better)
}

// Summary names the move that lost the most.
func (r Review) Summary() string {
	if worst := r.Worst(); worst >= 0 {
		return "The costliest: " + r.Verdict(worst)
	} else if len(r) > 0 && r[0].Proven {
		return "Perfect play: no move lost anything."
	}
	return "The solver found nothing better than your moves (not proved)."
}

// Table lays out the review, a row for each move.
func (r Review) Table() Table {
	t := Table{Head: []string{"Move", "At", "Best before", "Best after", "Better", "Proven", "Best still possible"}}
	for i, step := range r {
		better, proven := "", "no"
		if step.Better != nil {
			better = step.Better.String()
		}
		if step.Proven {
			proven = "yes"
		}
		bar := strings.Repeat("#", 20*step.BestAfter/max(r[0].BestBefore, 1))
		t.Rows = append(t.Rows, []string{fmt.Sprint(i + 1), step.At.String(), fmt.Sprint(step.BestBefore), fmt.Sprint(step.BestAfter), better, proven, bar})
	}
	return t
}
