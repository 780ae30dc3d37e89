package plain

import (
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// tell returns an event in words, with those for a match that other front ends draw.
func (p *printer) tell(e event.Event) []string {
	switch e := e.(type) {
	case event.SignedIn, event.SignedOut:
		p.more = nil
	case event.PuzzleEnded:
		return wording.PuzzleResult(e.Result)
	case event.DailyRepeated:
		if e.Result.Number > 0 { // unless the store could not say
			return append(wording.Say(e).Lines(), wording.DailyReport(e.Result)...)
		}
	case event.Lobby:
		return p.lobby(e.Results)
	case event.Entered:
		m := e.Match
		lines := append([]string{wording.MatchLine(m.Match, m.Now)}, wording.Say(e).Lines()...)
		if m.Kind == rules.Challenge && m.Owner == p.player() {
			lines = append(lines, p.visit.Hub().HowToJoin(m.Match)...)
		}
		return lines
	case event.MatchChanged:
		if e.Waiting {
			return p.lobbyNews(e.Before, e.Now)
		}
		return p.raceNews(e)
	case event.Standings:
		return p.standings(e.Results)
	case event.MatchOver:
		return p.standings(e.Results)
	}
	return wording.Say(e).Lines()
}

func (p *printer) player() rules.PlayerID { return p.visit.Status().Player.ID }

func (p *printer) lobby(r rules.Results) []string {
	if r.Match.Duel {
		return []string{wording.MatchLine(r.Match, r.Now), wording.Awaited(r, p.player())}
	}
	lines := append([]string{wording.MatchLine(r.Match, r.Now)}, p.visit.Hub().HowToJoin(r.Match)...)
	var others []string
	for _, waiter := range r.Lobby {
		if waiter.Player != p.player() {
			others = append(others, waiter.Name)
		}
	}
	if len(others) > 0 {
		lines = append(lines, "Also here: "+wording.Names(others, match.SmallField)+".")
	}
	return append(lines, wording.Awaited(r, p.player()))
}

// lobbyNews names who comes and goes, while there are few enough to follow.
func (p *printer) lobbyNews(before, now rules.Results) (lines []string) {
	changes := func(from, to rules.Results, verb string) {
		for _, waiter := range to.Lobby {
			known := slices.ContainsFunc(from.Lobby, func(w rules.Waiter) bool { return w.Player == waiter.Player })
			if !known && waiter.Player != p.player() {
				lines = append(lines, fmt.Sprintf("%s has %s.", wording.Isolated(waiter.Name), verb))
			}
		}
	}
	if max(len(before.Lobby), len(now.Lobby)) <= match.SmallField {
		changes(before, now, "joined")
		changes(now, before, "left")
	}
	switch {
	case now.Match.CountingDown(now.Now) && !before.Match.CountingDown(before.Now):
		lines = append(lines, fmt.Sprintf("%s %s.", wording.MatchTitle(now.Match), wording.MatchTimes(now.Match, now.Now)))
	case now.Match.Owner != before.Match.Owner:
		lines = append(lines, wording.Awaited(now, p.player()))
	}
	return lines
}

// raceNews interrupts the prompt only for a rival's finish, and for the last minute.
func (p *printer) raceNews(change event.MatchChanged) (lines []string) {
	before, now := change.Before, change.Now
	if len(now.Entries) <= match.SmallField {
		for _, e := range now.Entries {
			was, known := before.EntryOf(e.Player)
			ended := e.Status == rules.EntryFinished || e.Status == rules.EntryUnfinished
			if ended && e.Player != p.player() && (!known || was.Status == rules.EntryPlaying) {
				lines = append(lines, wording.Finisher(e))
			}
		}
	}
	left := match.TimeLeft(now.Match, now.Now)
	if change.Playing && left <= time.Minute && before.Match.Ends().Sub(before.Now) > time.Minute {
		lines = append(lines, fmt.Sprintf("The match closes in %s.", wording.Length(left)))
	}
	return lines
}

// rivals returns the line that goes above each board of a match.
func (p *printer) rivals() []string {
	c, competing := p.visit.Contest()
	if !competing {
		return nil
	}
	return []string{fmt.Sprintf("%s Time left: %s.", wording.Scores(c.Rivals), wording.TimeLeft(match.TimeLeft(c.Results.Match, c.Results.Now)))}
}

// standings lists the leaders and the player, and says what can be done next.
func (p *printer) standings(r rules.Results) []string {
	m := r.Match
	rows := slices.Clone(r.Entries[:min(len(r.Entries), listRows)])
	place, entered := r.Place(p.player())
	if place >= listRows {
		rows = append(rows, r.Entries[place])
	}
	lines := []string{wording.MatchLine(m, r.Now), wording.MatchVerdict(r, p.player())}
	if len(rows) > 0 {
		lines = append(lines, wording.Entries(rows).Lines(p.output)...)
	}
	switch {
	case r.State() == rules.MatchClosed && entered && m.Kind == rules.Race:
		lines = append(lines, "Type review and a game's ID to study it, or rematch to race again.")
	case r.State() == rules.MatchClosed && entered:
		lines = append(lines, "Type review and a game's ID to study it.")
	case r.State() != rules.MatchClosed && m.Kind == rules.Challenge:
		lines = append(lines, p.visit.Hub().HowToJoin(m)...)
	}
	return append(lines, "")
}

func (p *printer) matches(list event.MatchesScreen) []string {
	if len(list.Matches) == 0 {
		return []string{wording.NoMatches}
	}
	lines := wording.Matches(list.Matches[:min(len(list.Matches), listRows)], list.Now).Lines(p.output)
	return append(lines, "Type join and a code to enter one, or to see its results.")
}
