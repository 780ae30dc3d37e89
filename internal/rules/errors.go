package rules

import "errors"

// A Refusal is an answer of no from a database that is working.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals.
const (
	ErrNotFound    Refusal = "not found"
	ErrNameTaken   Refusal = "that name is taken"
	ErrNameTooLike Refusal = "that name looks too like one that is in use"
	ErrIDTaken     Refusal = "another game has that ID"
	ErrHeld        Refusal = "the game is open in another connection"
	ErrBehind      Refusal = "the store holds other events for the game"
)

// Trouble is a failure of the database itself.
type Trouble struct {
	Cause string // fit for players
	Err   error  // the detail that an admin needs, which may name hosts and paths
}

func (t *Trouble) Error() string { return t.Cause + ": " + t.Err.Error() }

func (t *Trouble) Unwrap() error { return t.Err }

// TroubleCause returns the part of a database's failure that is fit for players.
func TroubleCause(err error) (cause string, troubled bool) {
	trouble, troubled := errors.AsType[*Trouble](err)
	if !troubled {
		return "", false
	}
	return trouble.Cause, true
}

// IsTrouble reports whether err is a failure of the database.
func IsTrouble(err error) bool {
	_, troubled := TroubleCause(err)
	return troubled
}
