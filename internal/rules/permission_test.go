package rules_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// TestWhoMayDoWhat covers the solo modes. A match's games have a table of their own.
func TestWhoMayDoWhat(t *testing.T) {
	const today, yesterday, player = "2027-01-05", "2027-01-04", 7
	now, size := time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC), engine.Ladder()[0]
	viewers := []rules.Viewer{
		{},
		{Player: 8},
		{Player: player},
		{Player: 8, Students: map[rules.PlayerID]bool{player: true}},
		{Player: 8, Students: map[rules.PlayerID]bool{9: true}},
		{Player: 8, Admin: true},
		{Player: 8, Admin: true, Dailies: []rules.Daily{{Day: today, Size: size}}},
	}
	// Read, Watch, Hint, Par, reView, reTry, Share the board, and void as X.
	actions := []rules.Action{rules.ReadGame, rules.WatchGame, rules.TakeHint, rules.SeePar, rules.ReviewGame, rules.RetryGame, rules.ShareBoard, rules.VoidGame}
	const letters = "RWHPVTSX"
	type game = rules.Game
	ladder, practice, daily := gamelog.Ladder, gamelog.Practice, gamelog.Daily
	open, finished, abandoned := gamelog.Playing, gamelog.Finished, gamelog.Abandoned
	for _, tt := range []struct {
		game game
		want string
	}{
		// The viewers: nobody, a stranger, its player, their teacher, another teacher, an admin, and an admin who has entered today's daily.
		{game{Mode: ladder, State: open}, "W W RWHS RWSX W RWSX RWSX"},
		{game{Mode: ladder, State: finished, Ranked: true}, "RWPVTS RWPVTS RWHPVTS RWPVTSX RWPVTS RWPVTSX RWPVTSX"},
		{game{Mode: ladder, State: finished, Hints: 1}, "W W RWHPVTS RWPVTSX W RWPVTSX RWPVTSX"},
		{game{Mode: ladder, State: finished, Void: true}, "W W RWHPVTS RWPVTSX W RWPVTSX RWPVTSX"},
		{game{Mode: ladder, State: abandoned}, "W W RWHPTS RWPTSX W RWPTSX RWPTSX"},
		{game{Mode: practice, State: open}, "- - RHPS RWPSX - RWPSX RWPSX"},
		{game{Mode: practice, State: finished}, "- - RHPVTS RWPVTSX - RWPVTSX RWPVTSX"},
		{game{Mode: practice, State: open, Chosen: true}, "- - RS RWSX - RWPSX RWPSX"},
		{game{Mode: practice, State: finished, Chosen: true}, "- - RTS RWTSX - RWPVTSX RWPVTSX"},
		{game{Mode: daily, State: open, Day: today, Counted: true}, "- - RP RWPX - RWPX RWPX"},
		{game{Mode: daily, State: finished, Day: today, Counted: true}, "- - RP RWPX - RWPVX RWPX"},
		{game{Mode: daily, State: open, Day: yesterday, Counted: true}, "- - RHPS RWPSX - RWPSX RWPSX"},
		{game{Mode: daily, State: finished, Day: yesterday, Counted: true}, "RPVTS RPVTS RHPVTS RWPVTSX RPVTS RWPVTSX RWPVTSX"},
		{game{Mode: daily, State: finished, Day: yesterday}, "- - RHPVTS RWPVTSX - RWPVTSX RWPVTSX"},
		{game{Mode: gamelog.Puzzle, State: open}, "- - RP RWPX - RWPX RWPX"},
		{game{Mode: gamelog.Puzzle, State: abandoned}, "- - RHPVTS RWPVTSX - RWPVTSX RWPVTSX"},
		{game{Mode: "from a later version", State: finished}, "- - R RWX - RWVX RWVX"},
	} {
		tt.game.Player, tt.game.Size = player, size
		var got []string
		for _, viewer := range viewers {
			allowed := ""
			for i, action := range actions {
				if rules.May(viewer, action, tt.game, now) == nil {
					allowed += letters[i : i+1]
				}
			}
			got = append(got, cmp.Or(allowed, "-"))
		}
		if g := tt.game; strings.Join(got, " ") != tt.want {
			t.Errorf("%s, %s, day %q, chosen %t:\n got %s\nwant %s", g.Mode, g.State, g.Day, g.Chosen, strings.Join(got, " "), tt.want)
		}
	}
}

func TestTheZeroViewerOwnsNoGame(t *testing.T) {
	unstored := rules.Game{Mode: gamelog.Practice, State: gamelog.Playing}
	if rules.May(rules.Viewer{}, rules.ReadGame, unstored, time.Now()) == nil {
		t.Error("nobody was taken for the player of a game that has none")
	}
}
