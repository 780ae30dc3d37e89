package rig

import (
	"testing"

	"example.org/gridmatch/internal/testkit/client"
)

// Attach makes a Player of a session that is in line mode, and reads nothing yet.
func Attach(t testing.TB, session *client.Session) *Player { return &Player{Session: session, t: t} }
