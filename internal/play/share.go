package play

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func share(ctx context.Context, v *Visit, arg string) Reply {
	result, err := resultToShare(ctx, v, arg)
	if err != nil {
		return v.failed(err)
	}
	lines := []string{wording.ShareLine(result)}
	words := wordsThatPlay(result.Game, v.hub.Clock.Now())
	if words != nil {
		lines = append(lines, "Play it: "+v.hub.Address.SSH(words...))
	}
	if result.Link != "" {
		lines = append(lines, "Replay: "+result.Link)
	}
	return Reply{Show: ShareScreen{lines}}
}

func resultToShare(ctx context.Context, v *Visit, arg string) (query.Result, error) {
	viewer, id, err := gameMeant(ctx, v, arg)
	if err != nil {
		return query.Result{}, err
	}
	record, err := v.hub.Queries.Record(ctx, viewer, id)
	switch {
	case err != nil:
		return query.Result{}, err
	case !viewer.Owns(record.Game):
		return query.Result{}, fmt.Errorf("game %s is not yours to share", id)
	case record.Game.State != gamelog.Finished:
		return query.Result{}, fmt.Errorf("game %s is not finished, so it has no result to share", id)
	}
	last, _ := record.Log.Last() // a record's log is valid
	return resultOf(v.hub, ctx, viewer, record.Game, last), nil
}

// resultOf adds the link to a game's web page, if a stranger could open one.
func resultOf(h *app.Hub, ctx context.Context, viewer rules.Viewer, g rules.Game, position gamelog.Position) query.Result {
	r := h.Queries.Result(ctx, viewer, g, position)
	if strangersMay(rules.ReadGame, r.Game, h.Clock.Now()) && h.Config.WebURL != "" && !h.Config.MembersOnly {
		r.Link = strings.TrimSuffix(h.Config.WebURL, "/") + "/game/" + g.ID.String()
	}
	return r
}

// wordsThatPlay returns the command with which a stranger plays a game's board,
// or nil if there is none that would not give a secret board away.
func wordsThatPlay(g rules.Game, now time.Time) []string {
	switch {
	case g.Day != "":
		return []string{"daily", g.Size.String(), string(g.Day)}
	case g.Rules().Deals == rules.InMatch && !g.Match.Closed:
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
