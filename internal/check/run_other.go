//go:build !unix

package check

import "time"

// Available returns ErrNoTerminals if this machine has none.
func Available() error { return ErrNoTerminals }

type run struct{}

func (*program) start() (*run, error)                         { return nil, ErrNoTerminals }
func (*run) await(string, time.Duration) ([]string, *finding) { return nil, nil }
func (*run) ask(string) ([]string, *finding)                  { return nil, nil }
func (*run) stop()                                            {}
