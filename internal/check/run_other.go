//go:build !unix

package check

import "context"

// Available returns ErrNoTerminals if this machine has none.
func Available() error { return ErrNoTerminals }

type run struct{}

func (*program) start() (*run, error)                      { return nil, ErrNoTerminals }
func (*run) opening(context.Context) ([]string, error)     { return nil, ErrNoTerminals }
func (*run) ask(context.Context, string) ([]string, error) { return nil, ErrNoTerminals }
func (*run) stop()                                         {}
