package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A MatchScreen is one of the screens below, which only the full screen has.
// Line mode is told the same things in sentences: see Narration.
type MatchScreen interface {
	Screen
	matchScreen()
}

type ofMatch struct{}

func (ofMatch) screen()      {}
func (ofMatch) matchScreen() {}

// The screens of a match.
type (
	// LobbyScreen is the wait for a match, and its countdown.
	LobbyScreen struct {
		ofMatch
		Match match.Listed
	}
	// BoardScreen is the game itself, which an opening match brings to the front.
	BoardScreen struct{ ofMatch }
	// StandingsScreen lists a match's entries, live.
	StandingsScreen struct {
		ofMatch
		Results rules.Results
	}
	// ProjectorScreen shows a match to a room.
	ProjectorScreen struct {
		ofMatch
		Match match.Listed
	}
	// MatchesScreen lists matches to join or look back on.
	MatchesScreen struct {
		ofMatch
		Matches []rules.Match
		Now     time.Time
	}
)

// Narration has a visit tell of matches in sentences, in place of screens.
type Narration struct {
	On     bool
	Output wording.Output
}

// Narrate sets how the visit tells of matches.
func (v *Visit) Narrate(n Narration) { v.narration = n }

// ShowingStandings says whether a match's standings are on the screen, and so
// whether its close is news.
func (v *Visit) ShowingStandings(showing bool) {
	v.seat.onScreen, v.seat.cutOff = showing, nil // the screen itself keeps moves from a board that is not showing
}

func showLobby(v *Visit, m match.Listed) Reply {
	if !v.narration.On {
		return Reply{Show: LobbyScreen{Match: m}}
	}
	lines := slices.Concat([]string{wording.MatchLine(m.Match, m.Now)}, v.hub.HowToJoin(m.Match))
	others := waitersBut(v.seat.heard, v.player().ID)
	if len(others) > 0 {
		lines = append(lines, "Also here: "+wording.Names(others, match.SmallField)+".")
	}
	return Reply{Text: append(lines, wording.Awaited(rules.Results{Match: m.Match}, v.player().ID))}
}

func waitersBut(r rules.Results, player rules.PlayerID) (names []string) {
	for _, waiter := range r.Lobby {
		if waiter.Player != player {
			names = append(names, waiter.Name)
		}
	}
	return names
}

func showBoard(v *Visit, m match.Listed, reply Reply) Reply {
	goal := "Go! " + wording.MatchGoal
	winners := v.seat.heard.Winners()
	if m.Kind == rules.Challenge && len(winners) > 0 && winners[0].Player != v.player().ID && winners[0].Cleared > 0 {
		goal = "Go! " + wording.ToBeat(winners[0])
	}
	if !v.narration.On {
		reply.Show = BoardScreen{}
		if len(reply.Text) == 0 { // a game that is resumed says so instead
			reply.Text = []string{goal}
		}
		return reply
	}
	reply.Text = append(reply.Text, wording.MatchLine(m.Match, m.Now), goal)
	if m.Kind == rules.Challenge && m.Owner == v.player().ID {
		reply.Text = append(reply.Text, v.hub.HowToJoin(m.Match)...)
	}
	return reply
}

// showStandings adds the standings to a reply, before any board that follows.
func showStandings(v *Visit, r rules.Results, reply Reply) Reply {
	if v.narration.On {
		reply.Then = append(narrateStandings(v, r), reply.Then...)
	} else {
		reply.Show, reply.Then = StandingsScreen{Results: r}, nil
	}
	return reply
}

// narrateStandings lists the leaders and the player, and says what can be done next.
func narrateStandings(v *Visit, r rules.Results) []string {
	m, player := r.Match, v.player().ID
	rows := slices.Clone(r.Entries[:min(len(r.Entries), mostListed)])
	place, entered := r.Place(player)
	if place >= mostListed {
		rows = append(rows, r.Entries[place])
	}
	lines := []string{wording.MatchLine(m, r.Now), wording.MatchVerdict(r, player)}
	if len(rows) > 0 {
		lines = append(lines, wording.Entries(rows).Lines(v.narration.Output)...)
	}
	switch {
	case r.State() == rules.MatchClosed && entered && m.Kind == rules.Race:
		lines = append(lines, "Type review and a game's ID to study it, or rematch to race again.")
	case r.State() == rules.MatchClosed && entered:
		lines = append(lines, "Type review and a game's ID to study it.")
	case r.State() != rules.MatchClosed && m.Kind == rules.Challenge:
		lines = append(lines, v.hub.HowToJoin(m)...)
	}
	return append(lines, "")
}

// reportRivals puts the scores above each board that line mode prints.
func reportRivals(v *Visit, reply Reply) Reply {
	noteScore(v, v.open.game)
	if !v.narration.On || !reply.Board {
		return reply
	}
	c, _ := v.Contest()
	reply.Text = append(reply.Text, fmt.Sprintf("%s Time left: %s.", c.Scores(), wording.TimeLeft(match.TimeLeft(c.Results.Match, c.Results.Now))))
	return reply
}

// Scores returns the rivals' scores in one line.
func (c Contest) Scores() string {
	scores := make([]string, len(c.Rivals))
	for i, rival := range c.Rivals {
		name := wording.Isolated(rival.Name)
		if rival.Own {
			name = "you"
		}
		scores[i] = fmt.Sprintf("%s %d", name, rival.Cleared)
		if rival.Recorded {
			scores[i] += " (recorded)"
		}
	}
	return "Scores: " + strings.Join(scores, ", ") + "."
}

// narrateLobby names who comes and goes, while there are few enough to follow.
func narrateLobby(v *Visit, before, now rules.Results) (lines []string) {
	if !v.narration.On {
		return nil
	}
	player := v.player().ID
	changes := func(from, to rules.Results, verb string) {
		for _, waiter := range to.Lobby {
			known := slices.ContainsFunc(from.Lobby, func(w rules.Waiter) bool { return w.Player == waiter.Player })
			if !known && waiter.Player != player {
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
		lines = append(lines, wording.Awaited(now, player))
	}
	return lines
}

// narrateRace interrupts the prompt only for a rival's finish, and for the last minute.
func narrateRace(v *Visit, before, now rules.Results) (lines []string) {
	if !v.narration.On {
		return nil
	}
	if len(now.Entries) <= match.SmallField {
		for _, e := range now.Entries {
			was, known := before.EntryOf(e.Player)
			ended := e.Status == rules.EntryFinished || e.Status == rules.EntryUnfinished
			if ended && e.Player != v.player().ID && (!known || was.Status == rules.EntryPlaying) {
				lines = append(lines, wording.Finisher(e))
			}
		}
	}
	left := match.TimeLeft(now.Match, now.Now)
	if v.seat.stage == playing && left <= time.Minute && before.Match.Closes.Sub(before.Now) > time.Minute {
		lines = append(lines, fmt.Sprintf("The match closes in %s.", wording.Length(left)))
	}
	return lines
}
