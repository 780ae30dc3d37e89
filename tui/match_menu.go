package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A raceScreen has the ways to start a match, and below them the matches to join or look back on.
type raceScreen struct {
	event.MatchesScreen
	chosen int // a way, or after those a match
	ask    *question
}

type way struct {
	key, name, about string
	does             action.Action // nil asks for a code
}

var ways = []way{
	{"d", "Duel", wording.AboutDuel, action.Duel{}},
	{"f", "Race a friend", wording.AboutRace, action.Race{}},
	{"c", "Challenge", wording.AboutChallenge, action.Challenge{}},
	{"j", "Join", "Enter a match whose code you were given.", nil},
}

// newRaceScreen starts on a match that is on, since somebody is waiting there.
func newRaceScreen(what event.MatchesScreen) *raceScreen {
	s := &raceScreen{MatchesScreen: what}
	if len(s.Matches) > 0 && s.Matches[0].State(s.Now) != rules.MatchClosed {
		s.chosen = len(ways)
	}
	return s
}

func (s *raceScreen) typed() *editor { return s.ask.typed() }

func (s *raceScreen) key(key tea.KeyPressMsg, d display) request {
	if s.ask != nil {
		var r request
		s.ask, r = s.ask.key(key)
		return r
	}
	name := keyName(key)
	if i := slices.IndexFunc(ways, func(w way) bool { return w.key == name }); i >= 0 {
		s.chosen, name = i, "enter"
	}
	if name == "enter" {
		return s.open()
	}
	by, _ := scroll(key, d.bodyRows())
	s.chosen = clamp(s.chosen+by, 0, len(ways)+len(s.Matches)-1)
	return backOn(key)
}

func (s *raceScreen) open() request {
	switch {
	case s.chosen >= len(ways):
		return action.Join{Code: s.Matches[s.chosen-len(ways)].Code}
	case ways[s.chosen].does != nil:
		return ways[s.chosen].does
	}
	s.ask = &question{prompt: "Its code: ", advice: "A match's code has six letters and digits.", answer: func(line string) request {
		code, err := rules.ParseMatchCode(line)
		if err != nil {
			return err
		}
		return action.Join{Code: code}
	}}
	return nil
}

func (s *raceScreen) draw(d display) page {
	p := page{display: d, tab: raceTab, title: d.bold.on("Race"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "go"}, {"Esc", "back"}}}
	p.add("")
	for i, w := range ways {
		name := "  " + d.accent.on(w.key) + " " + d.bold.on(w.name)
		if i == s.chosen {
			name = d.brand.on(pad("> "+w.key+" "+w.name, 18))
		}
		p.targets = append(p.targets, target{len(p.body), 1, 0, d.width, func(int, int) request { s.chosen = i; return s.open() }})
		p.add(pad(name, 20) + w.about)
	}
	p.add("")
	perPage, chosen := max(d.bodyRows()-len(p.body)-2, 1), s.chosen-len(ways)
	first := max(chosen, 0) / perPage * perPage
	p.list(picker{
		table:  wording.Matches(s.Matches[first:min(first+perPage, len(s.Matches))], s.Now),
		chosen: chosen - first, empty: "  Nobody has a lobby open, and you have no matches yet.",
		choose: func(row int) { s.chosen = len(ways) + first + row }, open: s.open,
	})
	s.ask.draw(&p)
	return p
}
