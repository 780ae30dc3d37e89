package event

import (
	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Events of who is playing.
type (
	// Identity answers whoami.
	Identity struct{ Who account.Who }
	// CodeMade is a new sign-in code.
	CodeMade struct{ Code account.Code }
	// Named is a name that the player chose.
	Named struct{ Name string }
	// Renamed is a name that was changed from elsewhere.
	Renamed struct{ Name string }
	// NameTaken says that a newcomer lost the name that they had been shown.
	NameTaken struct{ Was, Now string }
	// SignedIn says who is now playing, and what became of a guest's games.
	SignedIn struct {
		Name    string
		Already bool
		Merged  bool
		KeptBy  string // the guest, if their games did not come along
	}
	// GuestsDaily says that a daily opened before signing in does not count for the player.
	GuestsDaily struct{ Name string }
	// SignedOut names the new guest.
	SignedOut struct{ Name string }
	// PasswordSet names the player whose password it is.
	PasswordSet struct{ Name string }
	// KeyAtStake says what linking the connection's key would do, and to whom.
	KeyAtStake struct {
		Name  string
		Owner account.KeyOwner
	}
	// KeyLinked says whether the connection's key now signs in as the player.
	KeyLinked struct {
		Name   string
		Linked bool
	}
	// Chosen is a setting's new value.
	Chosen struct{ Setting, Value string }
)

// A Farewell is what stays on the terminal. It never holds a sign-in code, which
// the next person at a shared machine could use.
type Farewell struct {
	Player   rules.Player
	Method   rules.Method
	Newcomer bool
	Last     *query.Result // the latest game finished in the visit
	// If there is none, Best is where the player stands at the largest Size at which they rank.
	Best  rules.Standing
	Size  engine.Size
	Saved rules.Game // the open game, if it is stored
}

func (Identity) event()    {}
func (CodeMade) event()    {}
func (Named) event()       {}
func (Renamed) event()     {}
func (NameTaken) event()   {}
func (SignedIn) event()    {}
func (GuestsDaily) event() {}
func (SignedOut) event()   {}
func (PasswordSet) event() {}
func (KeyAtStake) event()  {}
func (KeyLinked) event()   {}
func (Chosen) event()      {}
