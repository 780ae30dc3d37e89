package event

import (
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// Events of the player's seat in a match.
type (
	// Lobby says that the player waits for a match, with whoever else does.
	Lobby struct{ Results rules.Results }
	// LeftLobby says that they no longer do.
	LeftLobby struct{ Match rules.Match }
	// Entered says that a match's board is now the open game.
	Entered struct {
		Match   match.Listed
		Resumed bool
		ToBeat  rules.Entry // in a challenge that somebody else leads
	}
	// EntryKept is a match whose entry stays open behind another game.
	EntryKept struct{ Code rules.MatchCode }
	// MatchStands says how a match stands that the player did not ask about.
	MatchStands struct{ Match match.Listed }
	// MatchChanged is a new reading of the player's match, for a front end that cannot redraw.
	MatchChanged struct {
		Before, Now rules.Results
		Waiting     bool // the player is in its lobby
		Playing     bool // or at its board
	}
	// Standings lists a match's entries.
	Standings struct{ Results rules.Results }
	// MatchOver is the close of a match in which the player had already finished.
	MatchOver struct {
		Results rules.Results
		Player  rules.PlayerID
	}
	// MatchLost takes the player from a lobby or a board. The match was deleted, unless they were Removed from its class.
	MatchLost struct {
		Match   rules.Match
		Removed bool
	}
	// RematchOffered is a race that follows the player's.
	RematchOffered struct{ Code rules.MatchCode }
	// Challenged is what others have done in the player's challenges since they were last here.
	Challenged struct{ News []rules.ChallengeNews }
	// Invited is a match that awaits the player.
	Invited struct{ Match match.Listed }
	// InvitedToMore counts the invitations that were left out.
	InvitedToMore struct{ Count int }
)

func (Lobby) event()          {}
func (LeftLobby) event()      {}
func (Entered) event()        {}
func (EntryKept) event()      {}
func (MatchStands) event()    {}
func (MatchChanged) event()   {}
func (Standings) event()      {}
func (MatchOver) event()      {}
func (MatchLost) event()      {}
func (RematchOffered) event() {}
func (Challenged) event()     {}
func (Invited) event()        {}
func (InvitedToMore) event()  {}
