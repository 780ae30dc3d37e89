package class

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// Marks are a class's results, ready for its gradebook.
type Marks struct {
	Layout      rules.RosterLayout
	Students    []rules.Student
	Assignments []roster.Assignment
	// Unclosed are the matches that have no marks yet.
	Unclosed []rules.Match
}

// Write writes the file to upload.
func (m Marks) Write(w io.Writer) error {
	return roster.WriteMarks(w, m.Layout, m.Students, m.Assignments)
}

// Marks returns the marks of all of the class's closed matches or, unless it is
// zero, of only one.
func (c Class) Marks(ctx context.Context, only rules.MatchCode) (marks Marks, err error) {
	if !c.Layout.Imported() {
		return marks, fault.Hint(fmt.Errorf("%s has no roster yet", c.Name), "`class import` reads one")
	}
	marks.Layout = c.Layout
	marks.Students, err = c.Roster(ctx)
	if err != nil {
		return marks, err
	}
	// In this order, a match that closes meanwhile is not lost from both lists.
	marks.Unclosed, err = c.store.UnclosedMatches(ctx, c.ID)
	if err != nil {
		return marks, err
	}
	closed, err := c.store.ClosedMatches(ctx, c.ID)
	if err != nil {
		return marks, err
	}
	if only != 0 {
		closed, err = c.pick(only, closed, marks.Unclosed)
		if err != nil {
			return marks, err
		}
		marks.Unclosed = nil
	}
	for _, sittings := range byTitle(closed) {
		assignment, err := c.assignment(ctx, sittings)
		if err != nil {
			return marks, err
		}
		marks.Assignments = append(marks.Assignments, assignment)
	}
	return marks, nil
}

func (c Class) pick(code rules.MatchCode, closed, unclosed []rules.Match) ([]rules.Match, error) {
	hasCode := func(m rules.Match) bool { return m.Code == code }
	i := slices.IndexFunc(closed, hasCode)
	switch {
	case i >= 0:
		return closed[i : i+1], nil
	case slices.ContainsFunc(unclosed, hasCode):
		return nil, fault.Hint(fmt.Errorf("match %s has not closed, so it has no marks yet", code), "`match close %s` closes it now", code)
	}
	return nil, fault.Hint(fmt.Errorf("%s has held no match %s", c.Name, code), "`match list` shows the codes")
}

func title(m rules.Match) string { return cmp.Or(m.Title, m.Code.String()) }

// byTitle groups the matches that share a column: those of two sections, or a re-sit.
func byTitle(matches []rules.Match) [][]rules.Match {
	var groups [][]rules.Match
	groupOf := map[string]int{}
	for _, m := range matches {
		key := roster.Key(title(m))
		group, known := groupOf[key]
		if !known {
			group = len(groups)
			groupOf[key] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], m)
	}
	return groups
}

// assignment gives each student the mark of their latest entry.
func (c Class) assignment(ctx context.Context, sittings []rules.Match) (roster.Assignment, error) {
	assignment := roster.Assignment{Title: title(sittings[0]), Percent: map[rules.PlayerID]float64{}}
	latest := map[rules.PlayerID]time.Time{}
	for _, m := range sittings {
		results, err := c.store.Results(ctx, m.Code)
		if err != nil {
			return assignment, err
		}
		for _, entry := range results.Entries {
			if entry.Status != rules.EntryAbsent && !entry.Started.Before(latest[entry.Player]) {
				latest[entry.Player] = entry.Started
				assignment.Percent[entry.Player] = entry.Percent
			}
		}
	}
	return assignment, nil
}
