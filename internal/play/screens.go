package play

import (
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// A Screen is something to look at, which each front end draws in its own way.
type Screen interface{ screen() }

// The screens. One that has a Viewer reads games with that viewer's rights.
type (
	// HelpScreen lists the words of the prompt.
	HelpScreen struct{}
	// SettingsScreen lists the player's preferences.
	SettingsScreen struct{}
	// HistoryScreen shows the player's own games.
	HistoryScreen struct{ Viewer rules.Viewer }
	// TopScreen shows a leaderboard.
	TopScreen struct{ Leaderboard query.Leaderboard }
	// BrowseScreen lists games to replay.
	BrowseScreen struct {
		Viewer rules.Viewer
		Filter rules.GameFilter
	}
	// ReplayScreen shows one game, with its review if it has one.
	ReplayScreen struct {
		Record query.Record
		List   bool // with the undo list
	}
	// BetterScreen plays out the best line from a position of a reviewed game.
	BetterScreen struct {
		Lesson query.Lesson
		Line   gamelog.Log
	}
	// ListScreen shows the open game's undo list.
	ListScreen struct{}
	// ShareScreen shows text to paste to friends.
	ShareScreen struct{ Lines []string }
	// LiveScreen lists the games being played.
	LiveScreen struct{ Viewer rules.Viewer }
	// WatchScreen follows one player.
	WatchScreen struct {
		Viewer rules.Viewer
		Player query.Watched
		List   bool // with the undo list
	}
)

func (HelpScreen) screen()     {}
func (SettingsScreen) screen() {}
func (HistoryScreen) screen()  {}
func (TopScreen) screen()      {}
func (BrowseScreen) screen()   {}
func (ReplayScreen) screen()   {}
func (LiveScreen) screen()     {}
func (WatchScreen) screen()    {}
func (BetterScreen) screen()   {}
func (ListScreen) screen()     {}
func (ShareScreen) screen()    {}
