// Package rules holds the game's own types, its modes, and who may do what. It
// does no I/O, so every rule here can be tested as a table.
package rules

import (
	"math/rand/v2"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// A PlayerID is random, so that a visitor can have one before being stored.
type PlayerID int64

// NewPlayerID returns an ID that is not zero.
func NewPlayerID() PlayerID { return PlayerID(1 + rand.Int64N(1<<62)) }

// A Player is one person's name, sign-in and place on the ladder.
type Player struct {
	ID           PlayerID
	Name         string
	PasswordHash string
	Banned       bool
	// Throwaway marks a guest whom nobody has named or signed in as. Only such a
	// guest is merged into the player that they log in as.
	Throwaway bool
	// Teacher and Student say that they are one in some class.
	Teacher, Student bool
	NameLocked       bool        // only staff may change the name
	Size             engine.Size // of their next ladder game
	Reached          engine.Size
	Preferences      Preferences
	// Resets is how often staff had replaced their ways to sign in, when they last did sign in.
	Resets int
}

// ErrReset refuses a session whose player has been given a new code since it signed in.
const ErrReset Refusal = "a teacher or an admin has given this player a new sign-in code: sign in with that"

// Preferences are a player's settings. The zero value of each is its default.
type Preferences struct {
	Theme       Theme   `json:"theme,omitempty"`
	Charset     Charset `json:"charset,omitempty"`
	NoAnimation bool    `json:"no_animation,omitempty"`
	NoMouse     bool    `json:"no_mouse,omitempty"`
	StayAtSize  bool    `json:"stay_at_size,omitempty"`
}

// A Theme names a set of colours. The empty Theme suits any background.
type Theme string

// The themes.
const (
	DarkTheme  Theme = "dark"
	LightTheme Theme = "light"
	BoldTheme  Theme = "bold"
	NoTheme    Theme = "none"
)

// A Charset names a set of drawing characters. The empty Charset follows the terminal.
type Charset string

// The character sets.
const (
	ASCII   Charset = "ascii"
	Unicode Charset = "unicode"
)

// A Fingerprint names a public key, or an account on the host.
type Fingerprint string

// A CodeHash is all that is kept of a sign-in code.
type CodeHash string

// Credentials are the ways in which a player can sign in.
type Credentials struct {
	Keys     int
	Code     bool
	Password bool
}

// A Method is how a visitor came to be their player.
type Method string

// The methods.
const (
	AsGuest    Method = "guest"
	ByKey      Method = "key"
	ByCode     Method = "code"
	ByPassword Method = "password"
	OnHost     Method = "host"
)

// A VisitID names one session of one player.
type VisitID int64

// NewVisitID returns an ID that is not zero.
func NewVisitID() VisitID { return VisitID(1 + rand.Int64N(1<<62)) }

// A Presence is what other connections can know of a visit.
type Presence struct {
	ID       VisitID
	Player   PlayerID
	Name     string
	Method   Method
	Game     gamelog.ID // the stored game that it has open or has just ended
	Watching PlayerID
	Since    time.Time
}

// An Activity says how much a player has played.
type Activity struct {
	Player   PlayerID
	Name     string
	Games    int
	LastSeen time.Time // their last sign-in or move, or zero
	Banned   bool
}
