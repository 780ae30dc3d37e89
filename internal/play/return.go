package play

import (
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Place is where a visit is, as its front end remembers it through a lost connection.
type Place struct {
	Visit rules.VisitID
	Game  gamelog.ID
	Mode  gamelog.Mode
	Lobby rules.MatchCode // or 0
}

// Place returns what Return takes.
func (v *Visit) Place() Place {
	p := Place{Visit: v.presence.Current().ID, Game: v.game.Game().ID, Mode: v.game.Game().Mode}
	if v.seat.InLobby() {
		p.Lobby = v.seat.Match()
	}
	return p
}

// Return is Start for a front end that has lost its connection. It ends the visit
// that it had, which may not have noticed, and takes no game from any other.
func (v *Visit) Return(to Place) []event.Event {
	if v.session.Stored() {
		if err := v.hub.Store.Supersede(to.Visit, v.player().ID); err != nil {
			return []event.Event{event.Left{Err: err}}
		}
	}
	if to.Lobby != 0 {
		// Joining a match that has been entered would take the entry from wherever it is.
		invitation, err := v.hub.Matches.Invite(v.Context(), v.session.Self(), to.Lobby)
		if err == nil && invitation.Code == to.Lobby && !invitation.Entered() {
			return v.Start(action.Join{Code: to.Lobby})
		}
		to.Game, to.Mode = invitation.Entry.ID, gamelog.Match
	}
	if v.session.Stored() {
		v.game.Reopen(to.Game)
	}
	if v.game.Game().ID != 0 {
		return v.settle(nil)
	}
	// The game has ended, is open elsewhere, or had no move and so was never stored.
	switch to.Mode {
	case gamelog.Puzzle:
		return v.Start(action.Puzzle{})
	case gamelog.Daily:
		return v.Start(action.Daily{})
	case gamelog.Ladder:
		return v.settle(v.game.BackToLadder())
	}
	return v.Start(nil)
}
