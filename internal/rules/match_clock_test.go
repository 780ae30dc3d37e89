package rules_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

var ten = time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC)

func tenPast(minutes time.Duration) time.Time { return ten.Add(minutes * time.Minute) }

func scheduled(t *testing.T, m rules.Match, s rules.Schedule) rules.Match {
	t.Helper()
	m, err := m.Scheduled(s, ten)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachPlayerHasTheirOwnEnd(t *testing.T) {
	t.Parallel()
	m := scheduled(t, rules.Match{}, rules.Schedule{Wait: true, Length: 10 * time.Minute})
	ends := func(m rules.Match) string {
		return fmt.Sprint(m.EndOf(1).Sub(ten), m.EndOf(2).Sub(ten), m.EndOf(3).Sub(ten), m.Closes.Sub(ten))
	}
	step := func(next rules.Match, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		m = next
	}
	step(m.Extended(5*time.Minute, []rules.PlayerID{2, 3, 3}, ten))
	step(m.Extended(time.Minute, nil, ten))
	step(m.Started(0, ten))
	step(m.Extended(5*time.Minute, []rules.PlayerID{3}, tenPast(1)))
	step(m.Extended(time.Minute, nil, tenPast(1)))
	for _, c := range []struct {
		m    rules.Match
		want string
	}{
		{m, "12m0s 17m0s 22m0s 22m0s"},
		{m.ClosedAt(tenPast(20)), "12m0s 17m0s 20m0s 20m0s"},
		{m.ClosedAt(tenPast(5)), "5m0s 5m0s 5m0s 5m0s"},
	} {
		if got := ends(c.m); got != c.want {
			t.Errorf("the ends are %s, want %s", got, c.want)
		}
	}
	if !m.TimeUpFor(2, tenPast(17)) || m.TimeUpFor(3, tenPast(17)) || m.State(tenPast(17)) != rules.MatchOpen {
		t.Error("the match must be open for the last player alone")
	}
	if _, err := m.Extended(time.Minute, nil, tenPast(22)); !errors.Is(err, rules.ErrMatchClosed) {
		t.Errorf("a closed match is extended: %v", err)
	}
}

func TestARaceWaitsThirtySecondsForSomebodyWhoHasGone(t *testing.T) {
	t.Parallel()
	race := rules.Match{Kind: rules.Race, Entries: 2}
	for name, c := range map[string]struct {
		m    rules.Match
		f    rules.Field
		over bool
	}{
		"all finished":         {race, rules.Field{}, true},
		"nobody has entered":   {rules.Match{Kind: rules.Race}, rules.Field{}, false},
		"not a race":           {rules.Match{Kind: rules.Contest, Entries: 2}, rules.Field{}, false},
		"one is playing":       {race, rules.Field{Active: true, LastLeft: tenPast(-1)}, false},
		"one has just gone":    {race, rules.Field{LastLeft: ten.Add(-29 * time.Second)}, false},
		"one has long gone":    {race, rules.Field{LastLeft: ten.Add(-30 * time.Second)}, true},
		"against the computer": {rules.Match{Kind: rules.Race, Entries: 1, Computer: 1}, rules.Field{LastLeft: tenPast(-1)}, false},
	} {
		if got := c.m.RaceOver(c.f, ten); got != c.over {
			t.Errorf("%s: over is %t", name, got)
		}
	}
}

func TestAStudentGetsOneEntryForATitle(t *testing.T) {
	t.Parallel()
	earlier := rules.Match{Code: 1, Class: 7, Title: "LAB 1", Due: tenPast(5), Closes: tenPast(5)}
	past, otherClass, otherTitle := earlier.ClosedAt(ten), earlier, earlier
	otherClass.Class, otherTitle.Title = 8, "Lab 2"
	resit := rules.Match{Code: 2, Class: 7, Title: "Lab 1", Sections: []string{"A", "B"}}
	named, notNamed := resit, resit
	named.Only, notNamed.Only = []rules.PlayerID{1}, []rules.PlayerID{2}
	for name, c := range map[string]struct {
		m       rules.Match
		entry   rules.ClassEntry
		refusal string
	}{
		"has moved":             {resit, rules.ClassEntry{Match: past, Moved: true}, "you already have an entry"},
		"is still at it":        {resit, rules.ClassEntry{Match: earlier, Playing: true}, "you already have an entry"},
		"was voided":            {resit, rules.ClassEntry{Match: past, Void: true}, "you already have an entry"},
		"ended with no move":    {resit, rules.ClassEntry{Match: past, Playing: true}, ""},
		"in another class":      {resit, rules.ClassEntry{Match: otherClass, Moved: true}, ""},
		"under another title":   {resit, rules.ClassEntry{Match: otherTitle, Moved: true}, ""},
		"is named":              {named, rules.ClassEntry{Match: past, Moved: true}, ""},
		"is not named":          {notNamed, rules.ClassEntry{}, "only for the students"},
		"is in neither section": {rules.Match{Code: 2, Class: 7, Sections: []string{"A", "C"}}, rules.ClassEntry{}, "the section A or C"},
	} {
		c.entry.Player = 1
		a := rules.Applicant{Viewer: rules.Viewer{Player: 1}, Rows: []rules.Student{{Class: 7, Player: 1, Section: "B"}}, Entries: []rules.ClassEntry{c.entry}}
		if err := a.Welcome(c.m, ten); (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheLineThatCountsIsTheFirstToTheBestScore(t *testing.T) {
	t.Parallel()
	board, _ := engine.ParseBoard("aaa/bbb/ccc/ddd")
	for _, c := range []struct {
		mode          gamelog.Mode
		typed, groups string
		events        int
	}{
		{gamelog.Match, "dc db u", "da da", 2},
		{gamelog.Match, "ab bb u u da da u", "aa ba", 2},
		{gamelog.Match, "da u ac", "da", 3},
		{gamelog.Ladder, "da da u", "da da", 3},
		{gamelog.Match, "", "", 0},
	} {
		log, position := gamelog.Log{Header: gamelog.Header{Mode: c.mode, Board: board}}, gamelog.Start(board)
		for word := range strings.FieldsSeq(c.typed) {
			e := gamelog.Event{Do: gamelog.Undo}
			if at, err := engine.ParseSquare(word); err == nil {
				e = gamelog.Event{Do: gamelog.Move, At: at}
			}
			position, _ = position.Do(e.Do, e.At)
			e.Cleared = position.Cleared()
			log.Events = append(log.Events, e)
		}
		if events, groups := rules.Counted(log), strings.Join(rules.ScoringGroups(log), " "); events != c.events || groups != c.groups {
			t.Errorf("%s %q counts %d events, by the groups %q", c.mode, c.typed, events, groups)
		}
	}
}
