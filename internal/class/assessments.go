package class

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// A title is the matches and set marks that share a column: those of two
// sections, say, or a re-sit.
type title struct {
	name    string
	matches []rules.Match
	set     map[rules.PlayerID]rules.SetMark
}

// titles are in the order of their first matches. One that has only set marks,
// since its matches have been deleted, comes last.
type titles []*title

func (c Class) titles(ctx context.Context) (all titles, err error) {
	matches, err := c.store.ClassMatches(ctx, c.ID)
	if err != nil {
		return nil, err
	}
	set, err := c.store.SetMarks(ctx, c.ID)
	if err != nil {
		return nil, err
	}
	byKey := map[string]*title{}
	titled := func(name string) *title {
		key := rules.TitleKey(name)
		if byKey[key] == nil {
			byKey[key] = &title{name: name, set: map[rules.PlayerID]rules.SetMark{}}
			all = append(all, byKey[key])
		}
		return byKey[key]
	}
	for _, m := range matches {
		t := titled(m.Column())
		t.matches = append(t.matches, m)
	}
	for _, mark := range set {
		titled(mark.Title).set[mark.Player] = mark
	}
	return all, nil
}

// named returns nil if there is no such title.
func (all titles) named(name string) *title {
	key := rules.TitleKey(name)
	return all.first(func(t *title) bool { return rules.TitleKey(t.name) == key })
}

func (all titles) first(wanted func(*title) bool) *title {
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i]
	}
	return nil
}

func (all titles) noSuch(class, name string) error {
	var names []string
	for _, t := range all {
		names = append(names, fmt.Sprintf("%q", t.name))
	}
	if len(names) == 0 {
		return fault.Hint(fmt.Errorf("%s has no title %.80q, since it has no match", class, name), "`match new --class %s --title T` sets one", class)
	}
	return fmt.Errorf("%s has no title %.80q: its titles are %.600s", class, name, strings.Join(names, ", "))
}

// assess reads all that decides a title's marks.
func (c Class) assess(ctx context.Context, t *title) (a rules.Assessment, err error) {
	a = rules.Assessment{Title: t.name, Set: t.set}
	for _, m := range t.matches {
		results, err := c.store.Results(ctx, m.Code)
		if errors.Is(err, rules.ErrNotFound) { // it has just been deleted
			continue
		}
		if err != nil {
			return a, err
		}
		roll, err := c.store.Roll(ctx, results.Match)
		if err != nil {
			return a, err
		}
		sitting := rules.Sitting{Results: results, Roll: map[rules.PlayerID]bool{}}
		for _, student := range roll {
			sitting.Roll[student.Player] = true
		}
		a.Sittings = append(a.Sittings, sitting)
	}
	a.Voided, err = c.store.VoidTimes(ctx, c.ID)
	return a, err
}

// A Remarked is one student's mark for one title, before and after a teacher's change.
type Remarked struct {
	Student  rules.Student
	Title    string
	Was, Now rules.Mark
}

// SetMark sets a mark, or with nil goes back to the entries. The words are a
// student and then a title, each perhaps in several, since ssh takes off quotes.
func (c Class) SetMark(ctx context.Context, words []string, mark *rules.SetMark) (r Remarked, err error) {
	student, t, err := c.studentAndTitle(ctx, words)
	if err != nil {
		return r, err
	}
	before, err := c.assess(ctx, t)
	if err != nil {
		return r, err
	}
	err = c.by.Audited("class mark", c.Name+" "+student.Name+" "+t.name, func() error { return c.store.SetMark(student, t.name, mark) })
	if err != nil {
		return r, err
	}
	all, err := c.titles(ctx)
	if err != nil {
		return r, err
	}
	after := before
	after.Set = nil
	if t := all.named(t.name); t != nil {
		after.Set = t.set
	}
	return Remarked{student, t.name, before.MarkOf(student), after.MarkOf(student)}, nil
}

func (c Class) studentAndTitle(ctx context.Context, words []string) (student rules.Student, t *title, err error) {
	students, err := c.Roster(ctx)
	if err != nil {
		return student, nil, err
	}
	all, err := c.titles(ctx)
	if err != nil {
		return student, nil, err
	}
	// The longest title wins, and after that the longest student, so that an error names the part that is wrong.
	at := 1
	for i := len(words) - 1; i > 0; i-- {
		if found := all.named(strings.Join(words[i:], " ")); found != nil {
			at, t = i, found
		} else if t == nil && len(roster.Find(students, strings.Join(words[:i], " "))) > 0 {
			at = max(at, i)
		}
	}
	if t == nil {
		return student, nil, all.noSuch(c.Name, strings.Join(words[at:], " "))
	}
	student, err = roster.FindOne(c.Name, students, strings.Join(words[:at], " "))
	return student, t, err
}

// A TitledMark is one of a student's marks. It is absent if their entry's time has not ended.
type TitledMark struct {
	Title string
	rules.Mark
}

// MarksOf returns what a student would lose by leaving the class.
func (c Class) MarksOf(ctx context.Context, student rules.Student) (marks []TitledMark, err error) {
	all, err := c.titles(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range all {
		a, err := c.assess(ctx, t)
		if err != nil {
			return nil, err
		}
		if a.Involves(student) {
			marks = append(marks, TitledMark{t.name, a.MarkOf(student)})
		}
	}
	return marks, nil
}
