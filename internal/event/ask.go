package event

import "example.org/gridmatch/internal/gamelog"

// An Ask is what a visit waits for.
type Ask struct {
	For  Wanted
	Move int // the number of the next move
	// Game, Cleared and Squares are those of the game that would be abandoned.
	Game             gamelog.ID
	Cleared, Squares int
}

// Wanted names what is asked for.
type Wanted int

// What can be asked for. From WhetherToAbandon on they are questions, and from Password on their answers are secret.
const (
	AMove Wanted = iota
	APuzzleMove
	NextPuzzle // which an empty line asks for
	TheStart   // of a race, from the owner of its lobby
	Patience   // in a lobby, from everybody else
	WhetherToAbandon
	WhetherToLink
	Password
	OldPassword
	NewPassword
	NewPasswordAgain
)

// IsQuestion reports whether the next input is an answer, and not a move or a word.
func (a Ask) IsQuestion() bool { return a.For >= WhetherToAbandon }

// IsSecret reports whether the answer must not be shown.
func (a Ask) IsSecret() bool { return a.For >= Password }

// InLobby reports whether there is no board yet.
func (a Ask) InLobby() bool { return a.For == TheStart || a.For == Patience }
