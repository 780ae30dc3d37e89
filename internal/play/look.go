package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// withViewer is for an action that reads games with the player's rights.
func (v *Visit) withViewer(do func(rules.Viewer) error) error {
	viewer, err := v.session.Viewer(v.Context())
	if err != nil {
		return err
	}
	return do(viewer)
}

// withGame is withViewer for one game, which is the player's last finished one unless it is named.
func (v *Visit) withGame(id gamelog.ID, do func(rules.Viewer, gamelog.ID) error) error {
	return v.withViewer(func(viewer rules.Viewer) error {
		if id := cmp.Or(id, v.game.Latest()); id != 0 {
			return do(viewer, id)
		}
		page, err := v.hub.Queries.Games(v.Context(), viewer, rules.GameFilter{Player: viewer.Player, State: gamelog.Finished}, 1)
		if len(page.Games) == 0 {
			return cmp.Or(err, errors.New("you have not finished a game yet: finish one, or give a game's ID"))
		}
		return do(viewer, page.Games[0].ID)
	})
}

// holdRecord counts a whole game against the server's memory, in place of the last that was shown.
func (v *Visit) holdRecord(ctx context.Context, events int) error {
	v.record.Shrink(0)
	return v.record.Grow(ctx, gamelog.Memory(events))
}

// readRecord makes work of reading a game for a screen.
func (v *Visit) readRecord(read func(context.Context) (query.Record, error), show func(query.Record) error) game.Work {
	return game.Slowly(func(ctx context.Context) (query.Record, error) {
		r, err := read(ctx)
		if err != nil {
			return r, err
		}
		return r, v.holdRecord(ctx, len(r.Log.Events))
	}, show)
}

func (v *Visit) replay(a action.Replay) error {
	return v.withViewer(func(viewer rules.Viewer) error {
		return v.await(v.readRecord(
			func(ctx context.Context) (query.Record, error) { return v.hub.Queries.Record(ctx, viewer, a.Game) },
			func(r query.Record) error { return v.tell(event.ReplayScreen{Viewer: viewer, Record: r, List: a.List}) }), nil)
	})
}

func (v *Visit) review(viewer rules.Viewer, id gamelog.ID) error {
	return v.meanwhile(v.readRecord(
		func(ctx context.Context) (query.Record, error) { return v.hub.Queries.Review(ctx, viewer, id) },
		func(r query.Record) error {
			v.reviewed = id
			return v.tell(event.ReplayScreen{Viewer: viewer, Record: r})
		}), nil)
}

func (v *Visit) better(a action.Better) error {
	return v.withGame(cmp.Or(a.Game, v.reviewed), func(viewer rules.Viewer, id gamelog.ID) error {
		find := func(ctx context.Context) (event.BetterScreen, error) {
			lesson, err := v.hub.Queries.Lesson(ctx, viewer, id, a.Move)
			if err != nil {
				return event.BetterScreen{}, err
			}
			line, err := v.hub.Queries.BetterLine(ctx, viewer, lesson)
			if err != nil {
				return event.BetterScreen{}, err
			}
			return event.BetterScreen{Lesson: lesson, Line: line}, v.holdRecord(ctx, lesson.Game.Events)
		}
		return v.meanwhile(game.Slowly(find, func(screen event.BetterScreen) error { return v.tell(screen) }), nil)
	})
}

func (v *Visit) try(a action.Try) error {
	return v.withGame(cmp.Or(a.Game, v.reviewed), func(viewer rules.Viewer, id gamelog.ID) error {
		if _, err := v.hub.Queries.Game(v.Context(), viewer, rules.RetryGame, id); err != nil {
			return err
		}
		find := func(ctx context.Context) (query.Lesson, error) { return v.hub.Queries.Lesson(ctx, viewer, id, a.Move) }
		return v.await(game.Slowly(find, v.game.Try), nil)
	})
}

func (v *Visit) solution(daily rules.Daily) error {
	daily.Day, daily.Size = cmp.Or(daily.Day, v.hub.Clock.Today().Add(-1)), cmp.Or(daily.Size, rules.DailySize())
	viewer := v.session.Self()
	return v.meanwhile(game.Slowly(
		func(ctx context.Context) (query.Solution, error) {
			return v.hub.Queries.DailySolution(ctx, viewer, daily)
		},
		func(s query.Solution) error { return v.tell(event.SolutionScreen{Solution: s}) }), nil)
}

func (v *Visit) share(viewer rules.Viewer, id gamelog.ID) error {
	record, err := v.hub.Queries.Record(v.Context(), viewer, id)
	switch {
	case err != nil:
		return err
	case !viewer.Owns(record.Game):
		return fmt.Errorf("game %s is not yours to share", id)
	case record.Game.State != gamelog.Finished:
		return fmt.Errorf("game %s is not finished, so it has no result to share", id)
	}
	last, _ := record.Log.Last() // a record's log is valid
	return v.tell(event.ShareScreen{Result: v.hub.Result(v.Context(), viewer, record.Game, last)})
}

func (v *Visit) browse(filter rules.GameFilter) error {
	names, err := v.session.Named(v.Context(), string(filter.Names), 0)
	if err != nil {
		return err
	}
	filter.Names = rules.Pattern(names)
	return v.withViewer(func(viewer rules.Viewer) error { return v.tell(event.BrowseScreen{Viewer: viewer, Filter: filter}) })
}

func (v *Visit) watch(a action.Watch) error {
	return v.withViewer(func(viewer rules.Viewer) error {
		if a.Name == "" {
			return v.tell(event.LiveScreen{Viewer: viewer})
		}
		name, err := v.session.Named(v.Context(), a.Name, 0)
		if err != nil {
			return err
		}
		player, err := v.hub.Queries.FindToWatch(v.Context(), name, v.presence.Current().ID)
		if err != nil {
			return err
		}
		return v.tell(event.WatchScreen{Viewer: viewer, Player: player, List: a.List})
	})
}

func (v *Visit) listMatches() error {
	matches, now, err := v.hub.Matches.Directory(v.Context(), v.session.Self())
	if err != nil {
		return err
	}
	return v.tell(event.MatchesScreen{Matches: matches, Now: now})
}

// Leaderboard returns the one that the game on the board competes in, or else
// the one for the player's ladder size.
func (s Status) Leaderboard() query.Leaderboard {
	if !slices.Contains(engine.Ladder(), s.Game.Size) {
		return query.Leaderboard{Size: s.Player.Size, Period: query.AllTime}
	}
	return leaderboardOf(s.Game)
}

func leaderboardOf(g rules.Game) query.Leaderboard {
	if g.Rules().Ranks == rules.OnDaily {
		return query.Leaderboard{Size: g.Size, Period: query.TheDaily}
	}
	return query.Leaderboard{Size: g.Size, Period: query.AllTime}
}

func (v *Visit) top(choice query.Leaderboard) error {
	s := v.Status()
	usual := s.Leaderboard()
	// Until a move is made on the next board, the game of interest is the last one.
	if s.Last != nil && s.Last.Standing.Rank > 0 && s.Game.Rules().Ranks == rules.OnLadder &&
		(!v.game.Stored() || s.Game.Played.Before(s.Last.Game.Played)) {
		usual = leaderboardOf(s.Last.Game)
	}
	if choice.Period == query.TheDaily && usual.Period != query.TheDaily {
		usual.Size = rules.DailySize()
	}
	choice.Size, choice.Period = cmp.Or(choice.Size, usual.Size), cmp.Or(choice.Period, usual.Period)
	return v.tell(event.TopScreen{Leaderboard: choice})
}
