package webplay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/qr"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// How much of a long list is shown.
const (
	mostRows    = 20
	mostRivals  = 4
	mostMatches = 12
)

// A viewpoint is where a player stands to a match that covers their board.
type viewpoint int

const (
	invited viewpoint = iota // by a link, which enters nothing
	inLobby
	atStandings
)

// A matchView is a card that changes with its match.
type matchView struct {
	code     rules.MatchCode
	as       viewpoint
	first    rules.Results // which may be newer than the follower's
	follower *match.Follower
	qr       string
}

func (f *front) follow(r rules.Results, as viewpoint) {
	hub := f.visit.Hub()
	view := &matchView{code: r.Match.Code, as: as, first: r}
	view.follower = hub.Matches.Follow(f.visit.Context(), match.Listed{Match: r.Match, Now: r.Now}, match.Everything, f.visit.Presence().WakeUp)
	if as == inLobby && isForFriends(r.Match) {
		view.qr = string(qr.SVG(hub.Address.JoinLink(view.code)))
	}
	f.setCover(cover{match: view})
}

func isForFriends(m rules.Match) bool { return m.Class == 0 && !m.Duel }

func (f *front) followCode(code rules.MatchCode, as viewpoint) {
	results, err := f.visit.Hub().Matches.Show(f.visit.Context(), f.session.Self(), code)
	if err != nil {
		f.refuseCode(err)
		return
	}
	f.follow(results, as)
}

// refuseCode is slow for a code that may be a guess.
func (f *front) refuseCode(err error) {
	if errors.Is(err, match.ErrClassOnly) {
		signIn := card{Kind: "invited", Title: "Sign in first", Lines: []string{refusal(err)}, Buttons: []button{key("Sign in", "sign-in", "").main(), notNow}}
		f.setCover(cover{fixed: &screen{Cards: []card{signIn}}})
		return
	}
	if errors.Is(err, match.ErrNoMatch) {
		f.session.SlowDown(f.visit.Context())
	}
	f.notes = append(f.notes, noteOfError(err))
}

// invite shows the match that a link leads to, and returns the events that are still news beside it.
func (f *front) invite(text string, events []event.Event) []event.Event {
	code, err := rules.ParseMatchCode(text)
	if err != nil {
		f.refuseCode(err)
		return events
	}
	to, err := f.visit.Hub().Matches.Invite(f.visit.Context(), f.session.Self(), code)
	switch {
	case err != nil:
		f.refuseCode(err)
	case to.Code == f.visit.Status().Match: // they are there already
	case to.State() == rules.MatchClosed:
		f.followCode(to.Code, atStandings)
	default:
		f.followCode(to.Code, invited)
	}
	return slices.DeleteFunc(events, func(e event.Event) bool {
		news, is := e.(event.Invited)
		return is && news.Match.Code == to.Code
	})
}

var notNow = key("Not now", "close", "")

func (v *matchView) card(visit *play.Visit, status play.Status) card {
	r, _ := v.follower.Results()
	if r.Now.Before(v.first.Now) || r.Now.Equal(v.first.Now) && v.as == atStandings {
		r = v.first
	}
	m := r.Match
	c := card{Eyebrow: fmt.Sprintf("%s · %s", m.Code, m.Size), Title: m.Heading()}
	switch v.as {
	case invited:
		c.invitation(r)
	case inLobby:
		c.lobby(r, status.Player.ID, visit.Asking().For == event.TheStart)
	case atStandings:
		c.standings(r, status)
	}
	if v.as != invited && isForFriends(m) && r.State() != rules.MatchClosed && !m.CountingDown(r.Now) && (v.as == inLobby || m.Kind != rules.Race) {
		c.Pass, c.QR = visit.Hub().Address.JoinLink(m.Code), v.qr
	}
	if c.QR != "" {
		c.After = append(c.After, "In a terminal: "+visit.Hub().Address.Join(m.Code))
	}
	return c
}

// times is the sentence that says when a match runs.
func times(m rules.Match, now time.Time) string { return "It " + wording.MatchTimes(m, now) + "." }

func (c *card) invitation(r rules.Results) {
	m := r.Match
	c.Kind, c.Lines, c.After = "invited", []string{times(m, r.Now)}, []string{wording.Rules()[0] + " " + wording.MatchGoal}
	if m.OwnerName != "" && m.Class == 0 {
		c.Title += " with " + wording.Isolated(m.OwnerName)
	}
	if winners := r.Winners(); m.Kind == rules.Challenge && len(winners) > 0 && winners[0].Moved() {
		c.Lines = []string{wording.ToBeat(winners[0])}
	}
	c.Buttons = []button{key("Join", "join", m.Code.String()).main(), notNow}
}

func (c *card) lobby(r rules.Results, player rules.PlayerID, mayStart bool) {
	m := r.Match
	c.Kind, c.Buttons = "lobby", []button{key("Leave", "leave", "")}
	for _, waiter := range r.Lobby[:min(len(r.Lobby), mostRows)] {
		c.Names = append(c.Names, waiter.Name)
	}
	if len(r.Lobby) > mostRows {
		c.Names = append(c.Names, fmt.Sprint(len(r.Lobby)-mostRows, " more"))
	}
	switch {
	case m.Seeking(r.Now):
	case !m.Opens.IsZero() && m.Opens.Sub(r.Now) < time.Hour:
		c.Clock, c.After = &clock{"Starts in", m.Opens.UnixMilli()}, []string{wording.MatchGoal}
	case !isForFriends(m) || !m.Opens.IsZero():
		c.After = []string{times(m, r.Now)}
	}
	switch {
	case mayStart:
		c.Lines, c.Buttons = []string{"Send the link, and start when everybody is here."}, append([]button{key("Start", "start", "").main()}, c.Buttons...)
	case m.Owner != player || m.Duel || !m.Opens.IsZero():
		c.Lines = []string{wording.Awaited(r, player)}
	}
}

func timeLeft(r rules.Results) *clock {
	m := r.Match
	if r.State() != rules.MatchOpen || m.TimeUp(r.Now) || m.Ends().Sub(r.Now) > 3*time.Hour {
		return nil
	}
	return &clock{"Time left", m.Ends().UnixMilli()}
}

func (c *card) standings(r rules.Results, status play.Status) {
	m, player := r.Match, status.Player.ID
	c.Kind, c.Eyebrow, c.Title, c.Clock = "standings", wording.MatchTitle(m), wording.MatchVerdict(r, player), timeLeft(r)
	for i, e := range r.Entries {
		if i < mostRows || e.Player == player {
			note := fmt.Sprintf("%s · %s", e.Status, wording.Elapsed(e.Took))
			c.Rows = append(c.Rows, row{e.Name, wording.EntryRank(e), note, e.Cleared, m.Size.Rows * m.Size.Cols, e.Player == player})
		}
	}
	own, entered := r.EntryOf(player)
	closed := r.State() == rules.MatchClosed
	switch {
	case !closed && c.Clock == nil:
		c.After = []string{times(m, r.Now)}
	case !closed || !entered || m.Kind != rules.Race:
	case m.Rematch != 0:
		offer := wording.Say(event.RematchOffered{Code: m.Rematch})
		c.Lines, c.Buttons = []string{sentence(strings.Join(offer.Sentences, " "))}, []button{key(offer.Offer.Label, "join", m.Code.String()).main()}
	default:
		c.Buttons = []button{key("Rematch", "rematch", "").main()}
	}
	if closed && entered && own.Status == rules.EntryFinished {
		c.Buttons = append(c.Buttons, key("Review", "review", own.Game.String()))
	}
	c.Buttons = append(c.Buttons, key("Done", "close", ""))
}

// rivals is the card beside a match's board: the leaders, and the player.
func rivals(visit *play.Visit) *card {
	contest, competing := visit.Contest()
	if !competing {
		return nil
	}
	c, size := &card{Kind: "rivals", Clock: timeLeft(contest.Results)}, contest.Results.Match.Size
	ownPlace := slices.IndexFunc(contest.Rivals, func(r match.Rival) bool { return r.Own })
	for i, rival := range contest.Rivals {
		if !rival.Own && (i >= mostRivals || i == mostRivals-1 && ownPlace > i) {
			continue
		}
		r := row{Label: rival.Name, Value: rival.Cleared, Of: size.Rows * size.Cols, Own: rival.Own}
		if rival.Recorded {
			r.Note = "recorded"
		} else if rival.Status == rules.EntryFinished {
			r.Note = "finished"
		}
		c.Rows = append(c.Rows, r)
	}
	return c
}

// raceMenu has the matches that are on, then the ways to start one, and then those that are over.
func raceMenu(e event.MatchesScreen) *screen {
	duel := card{Kind: "way", Title: "Duel", Lines: []string{wording.AboutDuel + " Or choose its level."}}
	duel.Buttons = []button{key("Find an opponent", "duel", "").main()}
	for level := 1; level <= int(rules.TopLevel); level++ {
		duel.Buttons = append(duel.Buttons, button{Label: fmt.Sprint(level), Send: request{Do: "duel", Number: level}})
	}
	var on, over []card
	for _, m := range e.Matches[:min(len(e.Matches), mostMatches)] {
		c := card{Kind: "listed", Eyebrow: fmt.Sprintf("%s · %s", m.Code, m.Size), Title: m.Heading(), After: []string{times(m, e.Now)}}
		if m.OwnerName != "" {
			c.Eyebrow += " · " + wording.Isolated(m.OwnerName)
		}
		if m.State(e.Now) == rules.MatchClosed {
			c.Kind, c.Buttons = "over", []button{key("Results", "join", m.Code.String())}
			over = append(over, c)
			continue
		}
		c.Buttons = []button{key("Join", "join", m.Code.String()).main()}
		on = append(on, c)
	}
	return &screen{Cards: slices.Concat(on, []card{
		duel,
		{
			Kind: "way", Title: "Race a friend", Lines: []string{wording.AboutRace},
			Buttons: []button{key("Open a lobby", "race", "").main(), key("Open one to everybody", "public-race", "")},
		},
		{
			Kind: "way", Title: "Challenge", Lines: []string{wording.AboutChallenge},
			Buttons: []button{key("Set a challenge", "challenge", "").main()},
		},
		{Kind: "code", Title: "Join a match"},
	}, over)}
}
