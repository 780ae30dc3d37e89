package event

import (
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// A Screen is something to look at, which each front end draws in its own way.
type Screen interface {
	Event
	screen()
}

// view makes a Screen of the type that embeds it.
type view struct{}

func (view) event()  {}
func (view) screen() {}

// The screens. One that has a Viewer reads games with that viewer's rights.
type (
	// HelpScreen explains the game, or one word or term.
	HelpScreen struct {
		view
		Topic string
	}
	// SettingsScreen lists the player's preferences.
	SettingsScreen struct{ view }
	// ListScreen shows the open game's undo list.
	ListScreen struct{ view }
	// HistoryScreen shows the player's own games.
	HistoryScreen struct {
		view
		Viewer rules.Viewer
	}
	// TopScreen shows a leaderboard.
	TopScreen struct {
		view
		Leaderboard query.Leaderboard
	}
	// RatingsScreen shows the table of puzzle ratings.
	RatingsScreen struct{ view }
	// SolutionScreen plays out the best line on a past daily.
	SolutionScreen struct {
		view
		Solution query.Solution
	}
	// BrowseScreen lists games to replay.
	BrowseScreen struct {
		view
		Viewer rules.Viewer
		Filter rules.GameFilter
	}
	// MoreScreen is the next page of the last list of games, where that cannot scroll.
	MoreScreen struct {
		view
		Viewer rules.Viewer
	}
	// ReplayScreen shows one game, with its review if it has one.
	ReplayScreen struct {
		view
		Viewer rules.Viewer
		Record query.Record
		List   bool // with the undo list
	}
	// BetterScreen plays out the best line from a position of a reviewed game.
	BetterScreen struct {
		view
		Lesson query.Lesson
		Line   gamelog.Log
	}
	// ShareScreen shows text to paste to friends.
	ShareScreen struct {
		view
		Result query.Result
	}
	// LiveScreen lists the games being played.
	LiveScreen struct {
		view
		Viewer rules.Viewer
	}
	// WatchScreen follows one player.
	WatchScreen struct {
		view
		Viewer rules.Viewer
		Player query.Watched
		List   bool // with the undo list
	}
	// MatchesScreen lists matches to join or look back on.
	MatchesScreen struct {
		view
		Matches []rules.Match
		Now     time.Time
	}
	// ProjectorScreen shows a match to a room.
	ProjectorScreen struct {
		view
		Match match.Listed
	}
)
