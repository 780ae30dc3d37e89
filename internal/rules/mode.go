package rules

import "example.org/gridmatch/internal/gamelog"

// A Mode is all that sets one kind of game apart from the others.
type Mode struct {
	Name  gamelog.Mode
	Deals Dealing
	// Redeals says that r abandons the game for a new board. In other modes it
	// undoes every move.
	Redeals bool
	Ranks   Ranking
	// Watchable lets anyone follow the game live.
	Watchable bool
	// ShowsPar puts the board's par on screen during play, as the target.
	ShowsPar bool
	// Secret reports whether a game's board is still being competed on. Until
	// that ends, the solver says nothing of it and its moves are not public.
	Secret func(g Game, today Day) bool
}

// A Dealing says where a mode's boards come from.
type Dealing int

// The dealings.
const (
	AtRandom  Dealing = iota // a new board for each game
	AsGiven                  // the player names the board
	Clearable                // one board for everybody, which can be cleared fully
	InMatch                  // one board for a match's entrants, which nobody else may see
)

// A Ranking says which leaderboard a mode's games compete on.
type Ranking int

// The rankings.
const (
	Unranked Ranking = iota
	OnLadder
	OnDaily
)

var modes = []Mode{
	{Name: gamelog.Ladder, Deals: AtRandom, Redeals: true, Ranks: OnLadder, Watchable: true, Secret: never},
	{Name: gamelog.Practice, Deals: AsGiven, Ranks: Unranked, ShowsPar: true, Secret: never},
	{Name: gamelog.Daily, Deals: Clearable, Ranks: OnDaily, Secret: untilItsDayEnds},
	{Name: gamelog.Match, Deals: InMatch, Ranks: Unranked, Secret: untilItsMatchCloses},
}

func never(Game, Day) bool { return false }

func untilItsDayEnds(g Game, today Day) bool { return g.Day >= today }

func untilItsMatchCloses(g Game, _ Day) bool { return !g.Match.Closed }

// Modes returns every mode. Callers share the one slice.
func Modes() []Mode { return modes }

// Rules returns the game's mode. One that this build does not know allows least.
func (g Game) Rules() Mode {
	for _, mode := range modes {
		if mode.Name == g.Mode {
			return mode
		}
	}
	return Mode{Name: g.Mode, Deals: AsGiven, Secret: func(Game, Day) bool { return true }}
}
