package class

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// A Choice says which marks are wanted. The zero Choice is the title whose common time ended last.
type Choice struct {
	Title      string
	Match      rules.MatchCode // for its title
	Every      bool            // title that has marks, unless one is named
	AbsentZero bool
}

// Marks are some of a class's results.
type Marks struct {
	Students    []rules.Student
	Assignments []roster.Assignment
	Others      []string      // the titles that were not chosen
	Unclosed    []rules.Match // of those that were, or of all if none has marks yet
}

// Marks returns the marks of the chosen titles.
func (c Class) Marks(ctx context.Context, choice Choice) (marks Marks, err error) {
	if !c.Layout.Imported() {
		return marks, fault.Hint(fmt.Errorf("%s has no roster yet", c.Name), "`class import` reads one")
	}
	marks.Students, err = c.Roster(ctx)
	if err != nil {
		return marks, err
	}
	all, err := c.titles(ctx)
	if err != nil {
		return marks, err
	}
	now, err := c.store.Now(ctx)
	if err != nil {
		return marks, err
	}
	chosen, err := c.choose(all, choice, now)
	if err != nil {
		return marks, err
	}
	for _, t := range all {
		wanted := slices.Contains(chosen, t)
		if wanted || len(chosen) == 0 || choice.every() {
			marks.Unclosed = append(marks.Unclosed, t.unclosed(now)...)
		}
		if !wanted {
			marks.Others = append(marks.Others, t.name)
			continue
		}
		a, err := c.assess(ctx, t)
		if err != nil {
			return marks, err
		}
		marks.Assignments = append(marks.Assignments, assignment(a, marks.Students, choice.AbsentZero))
	}
	return marks, nil
}

func (c Choice) every() bool { return c.Every && c.Title == "" && c.Match == 0 }

func (c Class) choose(all titles, choice Choice, now time.Time) (titles, error) {
	var t *title
	switch {
	case choice.every():
		return slices.DeleteFunc(slices.Clone(all), func(t *title) bool { return !t.hasMarks(now) }), nil
	case choice.Match != 0:
		t = all.first(func(t *title) bool {
			return slices.ContainsFunc(t.matches, func(m rules.Match) bool { return m.Code == choice.Match })
		})
		if t == nil {
			return nil, fault.Hint(fmt.Errorf("%s has held no match %s", c.Name, choice.Match), "`match list` shows the codes")
		}
	case choice.Title != "":
		t = all.named(choice.Title)
		if t == nil {
			return nil, all.noSuch(c.Name, choice.Title)
		}
	default:
		return all.lastEnded(now), nil
	}
	if open := t.unclosed(now); !t.hasMarks(now) && len(open) > 0 {
		return nil, fault.Hint(fmt.Errorf("match %s has not closed, so %q has no marks yet", open[0].Code, t.name), "`match close %s` closes it now", open[0].Code)
	}
	return titles{t}, nil
}

// lastEnded returns one title, or none if no match has been held.
func (all titles) lastEnded(now time.Time) (last titles) {
	var ended rules.Match
	for _, t := range all {
		for _, m := range t.matches {
			if m.Held(now) && (m.Due.After(ended.Due) || m.Due.Equal(ended.Due) && !m.Created.Before(ended.Created)) {
				last, ended = titles{t}, m
			}
		}
	}
	return last
}

func (t *title) hasMarks(now time.Time) bool {
	return len(t.set) > 0 || slices.ContainsFunc(t.matches, func(m rules.Match) bool { return m.Held(now) })
}

func (t *title) unclosed(now time.Time) []rules.Match {
	return slices.DeleteFunc(slices.Clone(t.matches), func(m rules.Match) bool { return m.State(now) == rules.MatchClosed })
}

func assignment(a rules.Assessment, students []rules.Student, absentZero bool) roster.Assignment {
	marks := make(map[rules.PlayerID]rules.Mark, len(students))
	for _, student := range students {
		mark := a.MarkOf(student)
		mark.Counts = mark.Counts || absentZero && mark.Missed
		marks[student.Player] = mark
	}
	return roster.Assignment{Title: a.Title, Marks: marks}
}

// Upload returns the gradebook's file for some marks. Unless points is zero, it
// is remembered as the maximum of the one title's column or, for several, of
// each whose maximum is not known.
func (c Class) Upload(marks Marks, points float64) (roster.Upload, error) {
	changed := false
	for _, a := range marks.Assignments {
		if points > 0 && (len(marks.Assignments) == 1 || !roster.HasPoints(c.Layout, a.Title)) {
			c.Layout, changed = roster.WithPoints(c.Layout, a.Title, points), true
		}
	}
	if changed {
		err := c.by.Audited("class marks --points", fmt.Sprint(c.Name, " ", points), func() error { return c.store.SetLayout(c.Class) })
		if errors.Is(err, store.ErrRosterChanged) {
			err = fault.Hint(err, "run the command again")
		}
		if err != nil {
			return roster.Upload{}, err
		}
	}
	return roster.NewUpload(c.Layout, marks.Assignments)
}
