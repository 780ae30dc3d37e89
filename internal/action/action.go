// Package action is all that a front end can ask of a visit. A field that is
// zero leaves the choice to the visit.
package action

import (
	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// An Action is one thing that a player does.
type Action interface{ action() }

// OnBoard is an Action that is meant for the position in front of the player.
type OnBoard interface {
	Action
	onBoard()
}

// Embedding one of these makes a type an Action, or an OnBoard.
type (
	anywhere struct{}
	atBoard  struct{ anywhere }
)

func (anywhere) action() {}
func (atBoard) onBoard() {}

// Actions on the board.
type (
	// Move clears the group at a square.
	Move struct {
		atBoard
		At engine.Square
	}
	// Undo takes back a move.
	Undo struct{ atBoard }
	// Redo takes back an undo.
	Redo struct{ atBoard }
	// Hint asks the solver for a move.
	Hint struct{ atBoard }
	// Reset deals again, or restarts a given board. Unless it is Sure, the visit asks before it abandons a game.
	Reset struct {
		atBoard
		Sure bool
	}
)

// Actions that choose a game.
type (
	// Ladder returns to the player's ladder game.
	Ladder struct{ anywhere }
	// Size restarts the ladder at a size. Sure is as in Reset.
	Size struct {
		anywhere
		Size engine.Size
		Sure bool
	}
	// Daily opens a day's board.
	Daily struct {
		anywhere
		rules.Daily
	}
	// Puzzle opens the puzzle that waits, or the next. Rated skips the lessons.
	Puzzle struct {
		anywhere
		Rated bool
	}
	// Practise opens any board.
	Practise struct {
		anywhere
		Board engine.Board
	}
	// Retry plays a game's board again, against that game.
	Retry struct {
		anywhere
		Game gamelog.ID
	}
	// Try practises from a move of a reviewed game.
	Try struct {
		anywhere
		Game gamelog.ID
		Move int
	}
	// Resume returns to an open game, and takes it from any other connection.
	Resume struct {
		anywhere
		Game gamelog.ID
	}
)

// Actions in matches.
type (
	// Race opens a lobby.
	Race struct {
		anywhere
		Size   engine.Size
		Public bool
	}
	// Challenge sets a score for friends to beat.
	Challenge struct {
		anywhere
		Size engine.Size
	}
	// Duel finds an opponent, or plays the computer at a level.
	Duel struct {
		anywhere
		Level rules.Level
	}
	// Join goes to a match's lobby, its board or its results.
	Join struct {
		anywhere
		Code rules.MatchCode
	}
	// Start begins the countdown.
	Start struct{ anywhere }
	// Leave gives up the seat.
	Leave struct{ anywhere }
	// Rematch races the same people again.
	Rematch struct{ anywhere }
	// Standings shows the player's match.
	Standings struct{ anywhere }
	// Matches lists matches to join.
	Matches struct{ anywhere }
)

// Actions that look at something.
type (
	// Show opens a screen, or shows the board again, with nothing to look up.
	Show struct {
		anywhere
		What event.Event
	}
	// Top opens a leaderboard.
	Top struct {
		anywhere
		Choice query.Leaderboard
	}
	// History lists the player's games.
	History struct{ anywhere }
	// Browse lists games to replay.
	Browse struct {
		anywhere
		Filter rules.GameFilter
	}
	// More goes on with a list of games.
	More struct{ anywhere }
	// Replay opens a game, with its undo list if List is set.
	Replay struct {
		anywhere
		Game gamelog.ID
		List bool
	}
	// Watch follows a player, or lists the games being played.
	Watch struct {
		anywhere
		Name string
		List bool
	}
	// Review has the solver judge a finished game.
	Review struct {
		anywhere
		Game gamelog.ID
	}
	// Better plays out the best line from a move of a reviewed game.
	Better struct {
		anywhere
		Game gamelog.ID
		Move int
	}
	// Solution plays out the best line on a past daily, by default yesterday's.
	Solution struct {
		anywhere
		rules.Daily
	}
	// Share asks for a result to pass on.
	Share struct {
		anywhere
		Game gamelog.ID
	}
)

// Actions on the account.
type (
	// WhoAmI asks who is playing.
	WhoAmI struct{ anywhere }
	// Rename changes the player's name.
	Rename struct {
		anywhere
		Name string
	}
	// NewCode replaces the sign-in code.
	NewCode struct{ anywhere }
	// SetPassword asks for a new password.
	SetPassword struct{ anywhere }
	// Login signs in by a code, or asks for a name's password.
	Login struct {
		anywhere
		CodeOrName string
	}
	// Logout makes the player a new guest.
	Logout struct{ anywhere }
	// LinkKey lets the connection's key sign in as the player.
	LinkKey struct{ anywhere }
	// UnlinkKey stops that.
	UnlinkKey struct{ anywhere }
	// Choose changes a setting.
	Choose struct {
		anywhere
		Setting rules.Setting
		Value   string
	}
)

// Actions on the visit itself.
type (
	// Answer replies to the open question. Any other action withdraws it.
	Answer struct {
		anywhere
		Text string
		Yes  bool
	}
	// None only shows that the player is there, and has seen the news.
	None struct{ anywhere }
	// Invalid is input that stands for no action. The visit refuses it with Err.
	Invalid struct {
		anywhere
		Err error
	}
	// Exit ends the visit.
	Exit struct{ anywhere }
	// Meant is an action by a player who may not have seen the latest news. If it
	// is OnBoard, it is refused unless the position is still the one that it is For.
	Meant struct {
		Action
		For Seen
	}
)

// Seen names a position, in any visit and on any server.
type Seen struct {
	Game   gamelog.ID
	Events int
}
