package store

import "errors"

// A Refusal is an answer of no from a store that is working.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals.
const (
	ErrNotFound  Refusal = "not found"
	ErrNameTaken Refusal = "that name is taken"
	ErrIDTaken   Refusal = "another game has that ID"
	ErrHeld      Refusal = "the game is open in another connection"
	ErrBehind    Refusal = "the store holds other events for the game"
)

func isRefusal(err error) bool {
	_, ok := errors.AsType[Refusal](err)
	return ok
}

// Trouble is a failure of the database itself. Cause is fit for players, and
// Error adds the detail that an operator needs.
type Trouble struct {
	Cause string
	err   error
}

func (t *Trouble) Error() string { return t.Cause + ": " + t.err.Error() }
func (t *Trouble) Unwrap() error { return t.err }

func trouble(b backend, err error) error {
	if _, already := errors.AsType[*Trouble](err); already || err == nil || isRefusal(err) {
		return err
	}
	if cause := b.explain(err); cause != "" {
		return &Trouble{cause, err}
	}
	return &Trouble{"the database failed", err}
}
