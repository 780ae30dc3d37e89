package plain

import (
	"context"
	"fmt"
	"io"
	"strings"

	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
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

// A printer puts events and screens into text, for a person or a program.
type printer struct {
	visit  *play.Visit
	output wording.Output
	more   *rules.GameFilter // the rest of the last list of games
}

func newPrinter(console *term.Console, visit *play.Visit) printer {
	return printer{visit: visit, output: Output(console)}
}

// Show prints a screen as text.
func Show(console *term.Console, visit *play.Visit, screen event.Screen) error {
	p := newPrinter(console, visit)
	return p.open(console, screen)
}

// open is print, for the screens that go on until a key is pressed too.
func (p *printer) open(console *term.Console, screen event.Screen) error {
	switch screen := screen.(type) {
	case event.WatchScreen:
		defer p.visit.Presence().WakeUp() // for the news that has waited
		return watch(p.visit.Context(), console, p.visit, screen)
	case event.ProjectorScreen:
		return watchMatch(p.visit.Context(), console, p.visit, screen.Match)
	}
	return p.print(console, screen)
}

func (p *printer) print(w io.Writer, screen event.Screen) error {
	ctx, hub := p.visit.Context(), p.visit.Hub()
	switch screen := screen.(type) {
	case event.HelpScreen:
		help(w, screen.Topic)
	case event.SettingsScreen:
		settings(w, p.visit.Status().Player.Preferences)
	case event.HistoryScreen:
		return p.history(w, screen.Viewer)
	case event.TopScreen:
		return p.top(w, screen.Leaderboard)
	case event.RatingsScreen:
		rows, err := hub.Queries.RatingsAround(ctx, p.player(), listRows)
		say(w, "Leaderboard: puzzles")
		return table(w, p.output, wording.Ratings(rows), wording.NoRatings, err)
	case event.SolutionScreen:
		line := screen.Solution.Log
		playOut(ctx, w, line, gamelog.Start(line.Board), wording.Solution(screen.Solution))
	case event.BrowseScreen:
		return p.browse(w, screen.Viewer, screen.Filter)
	case event.MoreScreen:
		if p.more == nil {
			return wording.ErrNoMore
		}
		return p.browse(w, screen.Viewer, *p.more)
	case event.LiveScreen:
		games, err := hub.Queries.LiveGames(ctx, screen.Viewer)
		return table(w, p.output, wording.Games(games, hub.Clock.Zone), wording.NoLiveGames, err)
	case event.ReplayScreen:
		if screen.Record.Review != nil {
			Review(w, screen.Record)
			say(w, "Type better to see the best line from there, or try to find it yourself.")
			return nil
		}
		Replay(ctx, w, screen.Record, screen.List)
		return screen.Record.Fault
	case event.BetterScreen:
		playOut(ctx, w, screen.Line, screen.Lesson.Before, wording.BetterLine(screen.Lesson, screen.Line))
	case event.ListScreen:
		say(w, wording.UndoList(p.visit.Status().Position.Game))
	case event.ShareScreen:
		say(w, hub.Share(screen.Result, wording.ASCII)...)
	case event.MatchesScreen:
		say(w, p.matches(screen)...)
	default:
		return fmt.Errorf("line mode cannot show a %T", screen)
	}
	return nil
}

func table(w io.Writer, to wording.Output, t wording.Table, empty string, err error) error {
	if len(t.Rows) > 0 {
		say(w, t.Lines(to)...)
	} else if err == nil {
		say(w, empty)
	}
	return err
}

func help(w io.Writer, about string) {
	if about != "" {
		say(w, prompt.Explain(about)...)
		return
	}
	lines, topic := wording.HowToPlay("cf"), ""
	for _, word := range prompt.Words() {
		if word.Topic != topic {
			topic = word.Topic
			lines = append(lines, "", topic)
		}
		lines = append(lines, fmt.Sprintf("  %-22s %s", word.Usage(), word.Help))
	}
	say(w, append(lines, "")...)
}

func settings(w io.Writer, preferences rules.Preferences) {
	for _, s := range rules.Settings() {
		say(w, fmt.Sprintf("%s is %s, and can be %s.", s.Name, s.Value(preferences), strings.Join(s.Values, ", ")))
	}
	say(w, "All but ladder apply to the full screen. To change one, type for example: settings theme none")
}

func (p *printer) history(w io.Writer, viewer rules.Viewer) error {
	h, err := p.visit.Hub().Queries.History(p.visit.Context(), viewer)
	if err != nil {
		return err
	}
	if len(h.Sizes) > 0 {
		var scores []string
		for _, score := range h.Recent {
			scores = append(scores, fmt.Sprintf("%d/%d", score.Cleared, score.Squares))
		}
		say(w, wording.Summaries(h.Sizes).Lines(p.output)...)
		say(w, "Recent scores, oldest first: "+strings.Join(scores, " "))
	}
	say(w, wording.Remarks(h)...)
	return p.browse(w, viewer, rules.GameFilter{Player: viewer.Player})
}

// Games prints the first page of a list of games. It needs no visit.
func Games(ctx context.Context, console *term.Console, hub *app.Hub, list event.BrowseScreen) error {
	page, err := hub.Queries.Games(ctx, list.Viewer, list.Filter, listRows)
	return table(console, Output(console), wording.Games(page.Games, hub.Clock.Zone), wording.NoGames, err)
}

func (p *printer) browse(w io.Writer, viewer rules.Viewer, filter rules.GameFilter) error {
	hub := p.visit.Hub()
	page, err := hub.Queries.Games(p.visit.Context(), viewer, filter, listRows)
	err = table(w, p.output, wording.Games(page.Games, hub.Clock.Zone), wording.NoGames, err)
	if p.more = page.Next; p.more != nil {
		say(w, "Type more for older games.")
	}
	return err
}

func (p *printer) top(w io.Writer, leaderboard query.Leaderboard) error {
	hub, player := p.visit.Hub(), p.visit.Status().Player.ID
	rows, err := hub.Queries.Standings(p.visit.Context(), leaderboard, player, listRows)
	say(w, "Leaderboard: "+wording.Leaderboard(leaderboard))
	if err := table(w, p.output, wording.Standings(rows, hub.Clock.Zone), wording.NobodyBy(leaderboard.By), err); err != nil {
		return err
	}
	say(w, wording.FormAdvice(leaderboard.By, rows, player)...)
	return nil
}
