package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

func TestWhoMayDoWhatToAMatchsGame(t *testing.T) {
	t.Parallel()
	const player = rules.PlayerID(1)
	actions := []struct {
		letter string
		action rules.Action
	}{
		{"r", rules.ReadGame}, {"w", rules.WatchGame}, {"p", rules.SeePar}, {"h", rules.TakeHint},
		{"v", rules.ReviewGame}, {"t", rules.RetryGame}, {"s", rules.ShareBoard}, {"x", rules.VoidGame},
	}
	teacher := rules.Viewer{Player: 2, Students: map[rules.PlayerID]bool{player: true}}
	for _, c := range []struct {
		who          string
		viewer       rules.Viewer
		access       rules.MatchAccess
		open, closed string
	}{
		{"its player", rules.Viewer{Player: player}, rules.MatchAccess{Entrant: true}, "rwp", "rwpvts"},
		{"its player, an admin", rules.Viewer{Player: player, Admin: true}, rules.MatchAccess{Entrant: true}, "rwpx", "rwpvtsx"},
		{"a rival", rules.Viewer{Player: 2}, rules.MatchAccess{Entrant: true}, "", "rwpvts"},
		{"another player", rules.Viewer{Player: 2}, rules.MatchAccess{}, "", ""},
		{"a stranger", rules.Viewer{}, rules.MatchAccess{}, "", ""},
		{"an admin", rules.Viewer{Player: 2, Admin: true}, rules.MatchAccess{}, "rwpvx", "rwpvtsx"},
		{"an admin who has entered", rules.Viewer{Player: 2, Admin: true}, rules.MatchAccess{Entrant: true}, "rwpx", "rwpvtsx"},
		{"its class's teacher", teacher, rules.MatchAccess{Teacher: true}, "rwpvx", "rwpvtsx"},
		{"the player's teacher, in a match outside the class", teacher, rules.MatchAccess{}, "x", "rwpvtsx"},
	} {
		for closed, want := range map[bool]string{false: c.open, true: c.closed} {
			g := rules.Game{Player: player, Mode: gamelog.Match, State: gamelog.Finished, Moves: 9, Match: c.access}
			g.Match.Closed = closed
			got := ""
			for _, a := range actions {
				if rules.May(c.viewer, a.action, g, time.Now()) == nil {
					got += a.letter
				}
			}
			if got != want {
				t.Errorf("%s, closed %t: may %q, want %q", c.who, closed, got, want)
			}
		}
	}
}

func TestAScheduleIsFilledInOrRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 1, 5, 10, 0, 30, 0, time.UTC)
	at := func(hour, minute int) time.Time { return time.Date(2027, 1, 5, hour, minute, 0, 0, time.UTC) }
	show := func(t time.Time) string {
		if t.IsZero() {
			return "?"
		}
		return t.Format("2 15:04:05")
	}
	for want, s := range map[string]rules.Schedule{
		"open, 5 10:00:30 to 12 10:00:30":      {},
		"open, 5 10:00:30 to 5 10:20:30":       {Opens: at(10, 0), Length: 20 * time.Minute},
		"waiting, 5 11:00:00 to 5 12:00:00":    {Opens: at(11, 0), Closes: at(12, 0)},
		"waiting, ? to ?":                      {Wait: true},
		"waiting, ? to 5 12:00:00":             {Wait: true, Closes: at(12, 0)},
		"09:59 UTC is in the past":             {Opens: at(9, 59)},
		"10:00 UTC is in the past":             {Closes: at(10, 0)},
		"does not open until 2027-01-05 12:00": {Opens: at(12, 0), Closes: at(12, 0)},
		"more than 366 days away":              {Closes: now.AddDate(10, 0, 0)},
	} {
		m, err := rules.Match{}.Scheduled(s, now)
		got := fmt.Sprintf("%s, %s to %s", m.State(now), show(m.Opens), show(m.Closes))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", s, got, want)
		}
	}
}

func TestPercentIsOfAParThatNoEntryBeats(t *testing.T) {
	t.Parallel()
	r := rules.NewResults(rules.Match{Par: 44}, time.Now(), []rules.Entry{
		{Player: 1, Status: rules.EntryVoid, Score: rules.Score{Cleared: 40}},
		{Player: 2, Status: rules.EntryUnfinished, Score: rules.Score{Cleared: 30}},
		{Player: 3, Status: rules.EntryFinished, Score: rules.Score{Cleared: 45}},
	}, nil)
	got := fmt.Sprint("par ", r.Match.Par)
	for _, e := range r.Entries {
		got += fmt.Sprintf(", rank %d has %v", e.Rank, e.Percent)
	}
	if want := "par 45, rank 1 has 100, rank 2 has 66.7, rank 0 has 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPaceRisesAtItsRecordedTimes(t *testing.T) {
	t.Parallel()
	pace := rules.Pace{{Cleared: 3, Took: time.Second}, {Cleared: 7, Took: time.Second}, {Cleared: 12, Took: time.Minute}}
	for elapsed, want := range map[time.Duration]int{0: 0, 999 * time.Millisecond: 0, time.Second: 7, time.Minute: 12, time.Hour: 12} {
		if got := pace.At(elapsed).Cleared; got != want {
			t.Errorf("after %s it has %d, want %d", elapsed, got, want)
		}
	}
}

func TestTitles(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"Lab  3:\tcafe\u0301":   "Lab 3: caf\u00e9",
		strings.Repeat("é", 80): strings.Repeat("é", 80),
		strings.Repeat("é", 81): "at most 80 characters, and that has 81",
		"a\x1b[2Jb":             "a title cannot hold",
		"a\u202eb":              "right-to-left override",
		"caf\xe9":               "not UTF-8",
	} {
		got, err := rules.CheckTitle(typed)
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v, want %q", typed, got, err, want)
		}
	}
}

func FuzzParseMatchCode(f *testing.F) {
	for _, seed := range []string{"7KQ2M9", "7kq-2m9", " ol1 abc ", "000000", "7KQ2M9XD"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		code, err := rules.ParseMatchCode(text)
		if err != nil {
			return
		}
		again, err := rules.ParseMatchCode(code.String())
		if err != nil || again != code || len(code.String()) != 6 {
			t.Errorf("%q is %s, which reads back as %s, %v", text, code, again, err)
		}
	})
}
