package rules

import "example.org/gridmatch/internal/gamelog"

// A Mode is all that sets one kind of game apart from the others.
type Mode struct {
	Name gamelog.Mode
	// Next supplies the board that follows a finished game.
	Next func(Dealer) error
	// Again is what r does.
	Again func(Dealer) error
	// Ends says what a game's end changes.
	Ends func(Game) Changes
	// Secret reports whether a game's board is still being competed on. Until
	// that ends, the solver says nothing of it and its moves are not public.
	Secret func(g Game, today Day) bool

	Ranks Ranking
	// Abandons says that Again gives the game up, and so does choosing a size.
	Abandons bool
	// Watchable lets anyone follow the game live.
	Watchable bool
	// ShowsPar puts the board's par on screen during play, as the target.
	ShowsPar bool
	// Clearable says that every board can be cleared fully, and everybody is told so.
	Clearable bool
	// InMatch says that the game is an entry, whose board nobody else may see.
	InMatch bool
	// OneTry allows no undo and no hint, and ends the game at the first move that loses it.
	OneTry bool
}

// A Dealer puts boards in front of one player.
type Dealer interface {
	// Climb deals the ladder's next size.
	Climb() error
	// Redeal gives the game up for a new board of its size.
	Redeal() error
	// Rewind undoes every move.
	Rewind() error
	// GiveUp ends the game as it stands.
	GiveUp() error
	// Pause deals nothing until the player asks, so that a pasted line cannot spill onto another board.
	Pause() error
	// GoBack returns to what the player was doing before they practised.
	GoBack() error
	// BackToLadder returns to the player's ladder game.
	BackToLadder() error
}

// Changes are what is stored with a game's last event, in the same transaction.
type Changes struct {
	Climb    bool // the player goes up a size
	Standing bool // the game counts on its size's leaderboard
	Form     bool
	Rating   bool
	Daily    bool // its day's table
}

// A Ranking says which leaderboard a mode's games compete on.
type Ranking int

// The rankings.
const (
	Unranked Ranking = iota
	OnLadder
	OnDaily
)

var modes = []Mode{
	{
		Name: gamelog.Ladder, Next: Dealer.Climb, Again: Dealer.Redeal, Secret: never,
		Ends: func(g Game) Changes {
			return Changes{Climb: g.State == gamelog.Finished, Standing: g.Ranked, Form: true}
		},
		Ranks: OnLadder, Abandons: true, Watchable: true,
	},
	{
		Name: gamelog.Practice, Next: Dealer.GoBack, Again: Dealer.Rewind, Ends: nothing, Secret: never,
		ShowsPar: true,
	},
	{
		Name: gamelog.Daily, Next: Dealer.BackToLadder, Again: Dealer.Rewind,
		Ends:   func(Game) Changes { return Changes{Daily: true} },
		Secret: func(g Game, today Day) bool { return g.Day >= today },
		Ranks:  OnDaily, Clearable: true,
	},
	{
		Name: gamelog.Match, Next: Dealer.BackToLadder, Again: Dealer.Rewind, Ends: nothing,
		Secret:  func(g Game, _ Day) bool { return !g.Match.Closed },
		InMatch: true,
	},
	{
		Name: gamelog.Puzzle, Next: Dealer.Pause, Again: Dealer.GiveUp,
		Ends:      func(Game) Changes { return Changes{Rating: true} },
		Secret:    func(g Game, _ Day) bool { return g.State == gamelog.Playing },
		Clearable: true, OneTry: true,
	},
}

func never(Game, Day) bool { return false }

func nothing(Game) Changes { return Changes{} }

// Modes returns every mode. Callers share the one slice.
func Modes() []Mode { return modes }

// unknownMode is for a mode that this build does not know, and allows least.
var unknownMode = Mode{Next: Dealer.BackToLadder, Again: Dealer.Rewind, Ends: nothing, Secret: func(Game, Day) bool { return true }}

// Rules returns the game's mode. Callers must not change it.
func (g Game) Rules() *Mode {
	for i := range modes {
		if modes[i].Name == g.Mode {
			return &modes[i]
		}
	}
	return &unknownMode
}
