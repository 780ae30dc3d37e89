package app

import (
	"context"
	"strings"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// Result describes a player's own finished game, with the link to its web page if a stranger could open one.
func (h *Hub) Result(ctx context.Context, viewer rules.Viewer, g rules.Game, position gamelog.Position) query.Result {
	r := h.Queries.Result(ctx, viewer, g, position)
	if strangersMay(rules.ReadGame, r.Game, h.Clock.Now()) && h.Config.WebURL != "" && !h.Config.MembersOnly {
		r.Link = strings.TrimSuffix(h.Config.WebURL, "/") + "/game/" + g.ID.String()
	}
	return r
}

// Share returns a result as lines to paste to friends, with the ways to its board.
func (h *Hub) Share(r query.Result, glyphs wording.Glyphs) []string {
	lines := wording.Share(r, glyphs)
	if words := wordsThatPlay(r.Game, h.Clock.Now()); words != nil {
		lines = append(lines, "Play it: "+h.Address.SSH(words...))
		if link := h.linkThatPlays(r.Game); link != "" {
			lines = append(lines, "Or in a browser: "+link)
		}
	}
	if r.Link != "" {
		lines = append(lines, "Replay: "+r.Link)
	}
	return lines
}

// linkThatPlays is "" unless the server has play in a browser.
func (h *Hub) linkThatPlays(g rules.Game) string {
	switch {
	case g.Daily() == rules.Daily{Day: h.Clock.Today(), Size: rules.DailySize()}:
		return h.Address.DailyLink()
	case g.Rules().InMatch && !g.Match.Closed:
		return h.Address.JoinLink(g.Match.Code)
	}
	return h.Address.Play
}

// wordsThatPlay returns the command with which a stranger plays a game's board,
// or nil if there is none that would not give a secret board away.
func wordsThatPlay(g rules.Game, now time.Time) []string {
	switch {
	case g.Daily() == rules.Daily{Day: rules.DayOf(now), Size: rules.DailySize()}:
		return []string{"daily"}
	case g.Day != "":
		return []string{"daily", g.Size.String(), string(g.Day)}
	case g.Rules().InMatch && !g.Match.Closed:
		return []string{"join", g.Match.Code.String()}
	case strangersMay(rules.RetryGame, g, now):
		return []string{"retry", g.ID.String()}
	case rules.May(rules.Viewer{Player: g.Player}, rules.ShareBoard, g, now) == nil:
		return []string{"board", g.Board.String()}
	}
	return nil
}

// strangersMay asks about a game that was read with its own player's rights.
func strangersMay(action rules.Action, g rules.Game, now time.Time) bool {
	g.Match.Entrant, g.Match.Teacher = false, false
	return rules.May(rules.Viewer{}, action, g, now) == nil
}
