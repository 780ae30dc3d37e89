package plain

import (
	"context"
	"fmt"
	"io"
	"strings"

	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

const listRows = 20

// Output says how tables are to be laid out for a console.
func Output(console *term.Console) wording.Output {
	if console.HasScreen() {
		return wording.ToTerminal
	}
	return wording.ToPipe
}

// Show prints a screen as text.
func Show(ctx context.Context, console *term.Console, visit *play.Visit, screen play.Screen) error {
	hub := visit.Hub()
	switch screen := screen.(type) {
	case play.HelpScreen:
		help(console)
	case play.SettingsScreen:
		settings(console, visit.Status().Player.Preferences)
	case play.HistoryScreen:
		return history(ctx, console, visit, screen.Viewer)
	case play.TopScreen:
		return top(ctx, console, visit, screen.Leaderboard)
	case play.BrowseScreen:
		return browse(ctx, console, visit, screen)
	case play.LiveScreen:
		games, err := hub.Queries.LiveGames(ctx, screen.Viewer)
		return table(console, wording.Games(games, hub.Clock.Zone), wording.NoLiveGames, err)
	case play.ReplayScreen:
		if screen.Record.Review != nil {
			Review(console, screen.Record)
			say(console, "Type better to see the best line from there, or try to find it yourself.")
			return nil
		}
		Replay(ctx, console, screen.Record, screen.List)
		return screen.Record.Fault
	case play.BetterScreen:
		better(ctx, console, screen)
	case play.ListScreen:
		say(console, wording.UndoList(visit.Status().Position.Game))
	case play.ShareScreen:
		say(console, screen.Lines...)
	case play.WatchScreen:
		return watch(ctx, console, visit, screen)
	case play.ProjectorScreen:
		return watchMatch(ctx, console, visit, screen.Match)
	default:
		return fmt.Errorf("line mode cannot show a %T", screen)
	}
	return nil
}

func table(console *term.Console, t wording.Table, empty string, err error) error {
	if len(t.Rows) > 0 {
		say(console, t.Lines(Output(console))...)
	} else if err == nil {
		say(console, empty)
	}
	return err
}

func help(w io.Writer) {
	lines, topic := wording.Rules(), ""
	for _, word := range play.Words() {
		if word.Topic != topic {
			topic = word.Topic
			lines = append(lines, "", topic)
		}
		lines = append(lines, fmt.Sprintf("  %-22s %s", word.Usage(), word.Help))
	}
	say(w, append(lines, "")...)
}

func settings(w io.Writer, preferences rules.Preferences) {
	for _, s := range play.Settings() {
		say(w, fmt.Sprintf("%s is %s, and can be %s.", s.Name, s.Value(preferences), strings.Join(s.Values, ", ")))
	}
	say(w, "All but ladder apply to the full screen. To change one, type for example: settings theme none")
}

func history(ctx context.Context, w *term.Console, visit *play.Visit, viewer rules.Viewer) error {
	h, err := visit.Hub().Queries.History(ctx, viewer)
	if err != nil {
		return err
	}
	if len(h.Sizes) > 0 {
		var scores []string
		for _, score := range h.Recent {
			scores = append(scores, fmt.Sprintf("%d/%d", score.Cleared, score.Squares))
		}
		say(w, wording.Summaries(h.Sizes).Lines(Output(w))...)
		say(w, "Recent scores, oldest first: "+strings.Join(scores, " "))
	}
	say(w, wording.Remarks(h)...)
	return browse(ctx, w, visit, play.BrowseScreen{Viewer: viewer, Filter: rules.GameFilter{Player: viewer.Player}})
}

// Games prints the first page of a list of games, and returns what asks for the next. It needs no visit.
func Games(ctx context.Context, console *term.Console, hub *app.Hub, list play.BrowseScreen) (next *rules.GameFilter, err error) {
	page, err := hub.Queries.Games(ctx, list.Viewer, list.Filter, listRows)
	return page.Next, table(console, wording.Games(page.Games, hub.Clock.Zone), wording.NoGames, err)
}

func browse(ctx context.Context, console *term.Console, visit *play.Visit, list play.BrowseScreen) error {
	next, err := Games(ctx, console, visit.Hub(), list)
	visit.OfferMore(next)
	if next != nil {
		say(console, "Type more for older games.")
	}
	return err
}

func top(ctx context.Context, console *term.Console, visit *play.Visit, leaderboard query.Leaderboard) error {
	hub, player := visit.Hub(), visit.Status().Player.ID
	rows, err := hub.Queries.Standings(ctx, leaderboard, player, listRows)
	say(console, "Leaderboard: "+wording.Leaderboard(leaderboard))
	if err := table(console, wording.Standings(rows, hub.Clock.Zone), wording.NobodyBy(leaderboard.By), err); err != nil {
		return err
	}
	say(console, wording.FormAdvice(leaderboard.By, rows, player)...)
	return nil
}
