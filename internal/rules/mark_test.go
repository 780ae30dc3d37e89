package rules_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A term is one title of a class, with the game's own rules at the door. Each
// step takes a second, and every board's best possible score is 100.
type term struct {
	now      time.Time
	students []rules.Student
	matches  []*heldMatch
	set      map[rules.PlayerID]rules.SetMark
	voided   map[gamelog.ID]time.Time
	games    gamelog.ID
}

type heldMatch struct {
	rules.Match
	entries map[rules.PlayerID]*rules.Entry
}

func newTerm(sections ...string) *term {
	t := &term{now: time.Unix(1e9, 0), set: map[rules.PlayerID]rules.SetMark{}, voided: map[gamelog.ID]time.Time{}}
	for i, section := range sections {
		t.students = append(t.students, rules.Student{Class: 1, Player: rules.PlayerID(i + 1), Section: section})
	}
	return t
}

func (t *term) pass(d time.Duration) { t.now = t.now.Add(d) }

func (t *term) open(sections []string, only ...rules.PlayerID) *heldMatch {
	t.pass(time.Second)
	due := t.now.Add(10 * time.Minute)
	m := &heldMatch{entries: map[rules.PlayerID]*rules.Entry{}, Match: rules.Match{
		Code: rules.MatchCode(len(t.matches) + 1), Class: 1, Title: "Lab", Par: 100, Sections: sections, Only: only,
		Created: t.now, Opens: t.now, Due: due, Closes: due, Extra: map[rules.PlayerID]time.Duration{},
	}}
	t.matches = append(t.matches, m)
	return m
}

func (t *term) extend(m *heldMatch, player rules.PlayerID) {
	if !m.TimeUpFor(player, t.now) {
		m.Extra[player] += 5 * time.Minute
		m.Closes = m.Due.Add(slices.Max(slices.Collect(maps.Values(m.Extra))))
	}
}

// play joins a match if the door allows, and clears so many squares if there is time.
func (t *term) play(m *heldMatch, s rules.Student, cleared int) {
	t.pass(time.Second)
	var own []rules.ClassEntry
	for _, other := range t.matches {
		if e := other.entries[s.Player]; e != nil {
			_, void := t.voided[e.Game]
			own = append(own, rules.ClassEntry{Match: other.Match, Player: s.Player, Started: e.Started, Moved: e.Moved(), Void: void, Playing: true})
		}
	}
	if m.entries[s.Player] == nil && m.IsFor(s) && m.CheckEntry(s.Player, own, t.now) == nil {
		t.games++
		m.entries[s.Player] = &rules.Entry{Player: s.Player, Game: t.games, Started: t.now, Status: rules.EntryPlaying}
	}
	if e := m.entries[s.Player]; e != nil && !m.TimeUpFor(s.Player, t.now) {
		e.Cleared = max(e.Cleared, cleared)
	}
}

func (t *term) void(m *heldMatch, player rules.PlayerID) {
	t.pass(time.Second)
	if e := m.entries[player]; e != nil && t.voided[e.Game].IsZero() {
		t.voided[e.Game] = t.now
	}
}

func (t *term) setMark(player rules.PlayerID, mark rules.SetMark) {
	t.pass(time.Second)
	mark.At = t.now
	t.set[player] = mark
}

func (t *term) assessment() rules.Assessment {
	a := rules.Assessment{Set: t.set, Voided: t.voided}
	for _, m := range t.matches {
		var entries []rules.Entry
		roll := map[rules.PlayerID]bool{}
		for _, s := range t.students {
			roll[s.Player] = m.IsFor(s)
			if e := m.entries[s.Player]; e != nil {
				entries = append(entries, *e)
				if !t.voided[e.Game].IsZero() {
					entries[len(entries)-1].Status = rules.EntryVoid
				}
			}
		}
		a.Sittings = append(a.Sittings, rules.Sitting{Results: rules.NewResults(m.Match, t.now, entries, nil), Roll: roll})
	}
	return a
}

func (t *term) marks() (marks []rules.Mark) {
	a := t.assessment()
	for _, s := range t.students {
		marks = append(marks, a.MarkOf(s))
	}
	return marks
}

// granted reports whether a player has moved in a match that a teacher made for them after all of their voids.
func (t *term) granted(player rules.PlayerID) (granted bool) {
	var lastVoid time.Time
	for _, m := range t.matches {
		if e := m.entries[player]; e != nil && t.voided[e.Game].After(lastVoid) {
			lastVoid = t.voided[e.Game]
		}
	}
	return slices.ContainsFunc(t.matches, func(m *heldMatch) bool {
		return slices.Contains(m.Only, player) && m.Created.After(lastVoid) && m.entries[player] != nil && m.entries[player].Moved()
	})
}

// step does one thing at random. It returns the player whose mark a teacher meant to change, or 0.
func (t *term) step(random *rand.Rand) rules.PlayerID {
	s := &t.students[random.IntN(len(t.students))]
	m := t.matches[max(0, len(t.matches)-1-random.IntN(3))]
	sections := []string{"A", "B", "A and B"}
	switch random.IntN(24) {
	case 0:
		t.open([][]string{nil, {"A"}, {"B"}}[random.IntN(3)])
	case 1, 2:
		t.open(nil, s.Player)
	case 3:
		t.extend(m, s.Player)
	case 4:
		s.Section = sections[random.IntN(3)]
	case 5, 6, 7:
		t.pass(time.Duration(random.IntN(12)) * time.Minute)
	case 8, 9:
		t.void(m, s.Player)
		return s.Player
	case 10:
		if e := m.entries[s.Player]; e != nil {
			delete(t.voided, e.Game)
		}
		return s.Player
	case 11:
		t.setMark(s.Player, rules.SetMark{Percent: float64(random.IntN(101)), Excused: random.IntN(3) == 0})
		return s.Player
	case 12, 13:
		delete(t.set, s.Player)
		return s.Player
	default:
		t.play(m, *s, random.IntN(2)*random.IntN(101))
	}
	return 0
}

func TestOnlyATeachersWordLowersAMarkOrLiftsAVoid(t *testing.T) {
	t.Parallel()
	changes := map[[2]rules.MarkSource]int{}
	for seed := range uint64(300) {
		random, term := rand.New(rand.NewPCG(seed, 26)), newTerm("A", "B", "A and B")
		term.open(nil)
		before := term.marks()
		for step := range 80 {
			meant := term.step(random)
			after := term.marks()
			for i, s := range term.students {
				was, now := before[i], after[i]
				changes[[2]rules.MarkSource{was.Source, now.Source}]++
				kept := map[rules.MarkSource]bool{
					rules.MarkAbsent:  now.Source == rules.MarkAbsent || now.Source == rules.MarkEntry,
					rules.MarkEntry:   now.Source == rules.MarkEntry && now.Percent >= was.Percent,
					rules.MarkVoid:    now == was || term.granted(s.Player) && now.Source != rules.MarkAbsent,
					rules.MarkSet:     now == was,
					rules.MarkExcused: now == was,
				}[was.Source]
				if !kept && s.Player != meant {
					t.Fatalf("seed %d, step %d: student %d went from %+v to %+v", seed, step, s.Player, was, now)
				}
			}
			before = after
		}
	}
	for _, change := range [][2]rules.MarkSource{{"absent", "entry"}, {"entry", "void"}, {"void", "entry"}, {"void", "set"}, {"set", "void"}, {"excused", "entry"}} {
		if changes[change] < 10 {
			t.Errorf("the terms went from %s to %s only %d times", change[0], change[1], changes[change])
		}
	}
}

func TestAMarkThroughATerm(t *testing.T) {
	t.Parallel()
	term := newTerm("A", "B")
	ada := term.students[0]
	want := func(when string, source rules.MarkSource, percent float64, missed bool) {
		t.Helper()
		counts := source != rules.MarkAbsent && source != rules.MarkExcused
		if got := term.marks()[0]; got != (rules.Mark{Source: source, Percent: percent, Counts: counts, Missed: missed}) {
			t.Errorf("%s: got %+v", when, got)
		}
	}
	sit := func(m *heldMatch, cleared int) *heldMatch {
		term.play(m, ada, cleared)
		term.pass(10 * time.Minute)
		return m
	}
	sit(term.open([]string{"B"}), 50)
	want("only another section was set it", rules.MarkAbsent, 0, false)
	sit(term.open([]string{"A"}), 0)
	want("she made no move", rules.MarkAbsent, 0, true)
	resit := term.open(nil)
	want("she can still sit it", rules.MarkAbsent, 0, false)
	term.extend(resit, ada.Player)
	sit(resit, 60)
	want("she has extra time left", rules.MarkAbsent, 0, false)
	term.pass(5 * time.Minute)
	want("her time has ended", rules.MarkEntry, 60, false)
	sit(term.open(nil, ada.Player), 40)
	want("a second entry is worse", rules.MarkEntry, 60, false)
	copied, early := sit(term.open(nil, ada.Player), 100), term.open(nil, ada.Player)
	term.void(copied, ada.Player)
	want("one entry is void", rules.MarkVoid, 0, false)
	sit(early, 70)
	want("her match was made before the void", rules.MarkVoid, 0, false)
	term.setMark(ada.Player, rules.SetMark{Excused: true})
	want("she is excused", rules.MarkExcused, 0, false)
	delete(term.set, ada.Player)
	sit(term.open(nil, ada.Player), 0)
	want("she only opened a new entry", rules.MarkVoid, 0, false)
	sit(term.open(nil, ada.Player), 10)
	want("she has a new entry", rules.MarkEntry, 70, false)
	term.setMark(ada.Player, rules.SetMark{Percent: 55})
	want("her mark is set", rules.MarkSet, 55, false)
	term.void(early, ada.Player)
	want("a void came after that", rules.MarkVoid, 0, false)
}

func TestParseMark(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]rules.SetMark{"87.5": {Percent: 87.5}, "87,25%": {Percent: 87.25}, "0": {}, "100": {Percent: 100}, "Excused": {Excused: true}} {
		got, err := rules.ParseMark(text)
		if err != nil || *got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "101", "-1", "NaN", "1e1", "8/10", "1,000", "0x10"} {
		if _, err := rules.ParseMark(text); err == nil {
			t.Errorf("%q was taken for a mark", text)
		}
	}
}
