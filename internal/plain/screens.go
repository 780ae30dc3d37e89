package plain

import (
	"context"
	"fmt"
	"io"
	"strings"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
)

const listRows = 20

// Show prints a screen as text.
func Show(ctx context.Context, console *term.Console, visit *play.Visit, screen play.Screen) error {
	switch screen := screen.(type) {
	case play.HelpScreen:
		help(console)
	case play.SettingsScreen:
		settings(console, visit)
	case play.HistoryScreen:
		return history(ctx, console, visit)
	case play.TopScreen:
		rows, err := visit.Standings(ctx, screen.Chart, listRows)
		say(console, "Leaderboard: "+screen.Chart.String())
		return table(console, visit.Hub().StandingsTable(rows), play.NoStandings, err)
	case play.BrowseScreen:
		return browse(ctx, console, visit, screen.Filter)
	case play.LiveScreen:
		games, err := visit.LiveGames(ctx)
		return table(console, visit.Hub().GamesTable(games), play.NoLiveGames, err)
	case play.ReplayScreen:
		if screen.Record.Review != nil {
			review(console, screen.Record)
			return nil
		}
		Replay(ctx, console, screen.Record)
		return screen.Record.Fault
	case play.WatchScreen:
		return watch(ctx, console, visit, screen.Star)
	default:
		return fmt.Errorf("line mode cannot show a %T", screen)
	}
	return nil
}

func table(w io.Writer, t play.Table, empty string, err error) error {
	if len(t.Rows) > 0 {
		say(w, t.Lines()...)
	} else if err == nil {
		say(w, empty)
	}
	return err
}

func help(w io.Writer) {
	lines, topic := play.Rules(), ""
	for _, word := range play.Words() {
		if word.Topic != topic {
			topic = word.Topic
			lines = append(lines, "", topic)
		}
		lines = append(lines, fmt.Sprintf("  %-22s %s", word.Usage(), word.Help))
	}
	say(w, append(lines, "")...)
}

func settings(w io.Writer, visit *play.Visit) {
	for _, s := range play.Settings() {
		say(w, fmt.Sprintf("%s is %s, and can be %s.", s.Name, visit.Value(s), strings.Join(s.Values, ", ")))
	}
	say(w, "They apply to the full screen. To change one, type for example: settings theme none")
}

func history(ctx context.Context, w io.Writer, visit *play.Visit) error {
	h, err := visit.History(ctx)
	if err != nil {
		return err
	}
	if len(h.Sizes) > 0 {
		var scores []string
		for _, score := range h.Recent {
			scores = append(scores, fmt.Sprintf("%d/%d", score.Cleared, score.Squares))
		}
		say(w, h.Table().Lines()...)
		say(w, "Recent scores, oldest first: "+strings.Join(scores, " "))
	}
	say(w, h.Remarks()...)
	return browse(ctx, w, visit, rules.GameFilter{Player: visit.Player()})
}

func browse(ctx context.Context, w io.Writer, visit *play.Visit, filter rules.GameFilter) error {
	games, more, err := visit.Page(ctx, filter, listRows)
	if err = table(w, visit.Hub().GamesTable(games), play.NoGames, err); more && visit.Playing() {
		say(w, "Type more for older games.")
	}
	return err
}

func review(w io.Writer, r play.Record) {
	say(w, fmt.Sprintf("Review of game %s: %s.", r.Log.Game, play.ParText(r.Game.Cleared, r.Par)))
	say(w, r.Review.Table().Lines()...)
	say(w, r.Review.Summary())
}
