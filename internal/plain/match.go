package plain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// reportEvery keeps a busy match from printing faster than anybody reads.
const reportEvery = time.Second

// watchMatch prints a match's leaders whenever they change, and its results when it closes.
func watchMatch(ctx context.Context, console *term.Console, visit *play.Visit, m match.Listed) error {
	console.SetWatching(true)
	defer console.SetWatching(false)
	follower := visit.Hub().Matches.Follow(ctx, m, match.Everything, visit.Presence().WakeUp)
	defer follower.Close()
	ctx, stop := console.Interrupted(ctx)
	defer stop()

	if m.State() != rules.MatchClosed {
		say(console, visit.Hub().HowToJoin(m.Match)...)
		say(console, "Press Enter to stop watching.")
	}
	var printed []string
	for {
		r, gone := follower.Results()
		if gone {
			return follower.Err()
		}
		announce(console, visit)
		report := matchReport(r, Output(console))
		if !slices.Equal(report, printed) {
			printed = report
			say(console, report...)
		}
		if r.State() == rules.MatchClosed {
			return nil
		}
		select {
		case <-time.After(reportEvery):
		case <-ctx.Done():
		}
		select {
		case <-visit.Wake():
		case <-ctx.Done():
			return whyWatchEnded(ctx)
		}
	}
}

func matchReport(r rules.Results, to wording.Output) []string {
	lines := []string{"", wording.MatchLine(r.Match, r.Now)}
	if r.State() == rules.MatchWaiting {
		return append(lines, fmt.Sprintf("%d waiting.", len(r.Lobby)))
	}
	lines = append(lines, wording.MatchVerdict(r, 0))
	if len(r.Entries) > 0 {
		lines = append(lines, wording.Entries(r.Entries[:min(len(r.Entries), listRows)]).Lines(to)...)
	}
	return lines
}
