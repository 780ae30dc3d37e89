package play

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/wording"
)

func chooseDaily(ctx context.Context, v *Visit, arg string) Reply {
	today := v.hub.Clock.Today()
	daily, err := parseDaily(arg, rules.Daily{Day: today, Size: v.player().Size})
	if err != nil {
		return Reply{Err: err}
	}
	board, err := v.hub.Store.Daily(ctx, daily.Day, daily.Size)
	if daily.Day != today {
		return practiseDaily(v, daily, board, err)
	}
	if err == nil {
		return openDaily(ctx, v, daily, board)
	}
	if !errors.Is(err, rules.ErrNotFound) {
		return v.failed(err)
	}
	owner, before := solver.Owner(v.player().ID), v.open.game
	return inBackground(v,
		func(ctx context.Context) (engine.Board, error) { return makeDaily(v.hub, ctx, owner, daily) },
		func(ctx context.Context, board engine.Board) Reply {
			if v.open.game != before {
				return say("Today's %s board is ready: type daily %[1]s", daily.Size)
			}
			return openDaily(ctx, v, daily, board)
		})
}

// parseDaily reads a size and a date, either of which may be left out.
func parseDaily(arg string, today rules.Daily) (daily rules.Daily, err error) {
	daily = today
	for word := range strings.FieldsSeq(strings.ToLower(arg)) {
		if dateLike.MatchString(word) {
			daily.Day, err = rules.ParseDay(word, today.Day)
		} else {
			daily.Size, err = rules.ParseLadderSize(word)
		}
		if err != nil {
			return daily, err
		}
	}
	if daily.Day > today.Day {
		return daily, fmt.Errorf("%s has not come yet: today is %s", daily.Day, today.Day)
	}
	return daily, nil
}

// practiseDaily opens a past daily, given what the store has said of it.
func practiseDaily(v *Visit, daily rules.Daily, board engine.Board, err error) Reply {
	if errors.Is(err, rules.ErrNotFound) {
		return refuse("nobody opened the %s daily on %s, so that day has no board at that size", daily.Size, daily.Day)
	}
	if err == nil {
		err = v.hub.Store.RaisePar(board, rules.FullClear(board.Count()))
	}
	if err != nil {
		return v.failed(err)
	}
	return practise(v, board, false).after(fmt.Sprintf("The daily of %s.", daily.Day))
}

// makeDaily runs for the first player to ask, so that a board exists nowhere beforehand.
func makeDaily(h *app.Hub, ctx context.Context, owner solver.Owner, daily rules.Daily) (engine.Board, error) {
	board, err := h.Solver.Clearable(ctx, owner, daily.Size, rules.Unpredictable())
	if err != nil {
		return board, err
	}
	return h.Store.OfferDaily(daily.Day, board)
}

func openDaily(ctx context.Context, v *Visit, daily rules.Daily, board engine.Board) Reply {
	counted, err := v.hub.Store.CountedDaily(ctx, v.player().ID, daily.Day, daily.Size)
	first := errors.Is(err, rules.ErrNotFound)
	if err != nil && !first {
		return v.failed(err)
	}
	if counted.State == gamelog.Playing {
		reply := v.resume(ctx, counted.ID, false)
		if errors.Is(reply.Err, rules.ErrHeld) {
			v.offered = counted.ID
			return refuse("your daily is open in another connection: type resume to take it over")
		}
		return reply
	}
	seenBy, seen := v.dailiesSeen[daily]
	rehearsed := seen && seenBy != v.player().ID
	reply := v.begin(rules.Game{Mode: gamelog.Daily, Board: board, Day: daily.Day, Counted: first && !rehearsed})
	switch {
	case !first:
		return reply.after(fmt.Sprintf("Your first game on this daily cleared %d, and that is the one that counts.", counted.Cleared))
	case rehearsed:
		return reply.after("This daily was seen on this connection before you signed in, so it is practice and does not count.")
	}
	reply = reply.after(fmt.Sprintf("The daily for %s. It can be cleared fully, and your first game counts.", daily.Day))
	if v.player().Throwaway {
		reply.Text = append(reply.Text, "It counts for this guest only, and not for a player that you log in as later.")
	}
	const soon = 15 * time.Minute
	left := daily.Day.Add(1).Start(v.hub.Clock.Zone).Sub(v.hub.Clock.Now())
	if left < soon {
		minutes := wording.Count(int(left/time.Minute)+1, "minute")
		reply.Text = append(reply.Text, "The day ends within "+minutes+", and the game counts as it stands then.")
	}
	return reply
}

// noteDailySeen keeps a daily from being rehearsed as one player and then played as another.
func noteDailySeen(v *Visit) {
	daily := v.open.game.Daily()
	_, seen := v.dailiesSeen[daily]
	if !seen && daily.Day != "" {
		v.dailiesSeen[daily] = v.player().ID
	}
}

// overdue reports whether a counted daily is about to be played on for the first
// time since its board, and the solver's help with it, became public.
func (o *openGame) overdue(now time.Time) bool {
	g := o.game
	return g.Counted && !g.Late && !g.Rules().Secret(g, rules.DayOf(now))
}

// markLate fixes the score with which the open game counts, before next is stored.
func markLate(v *Visit, next rules.Game, news []string) (rules.Game, []string, error) {
	if !v.open.stored() {
		next.Counted = false
		return next, append(news, "This daily's day ended before your first move, so it does not count."), nil
	}
	if err := v.hub.Store.MarkLate(next.ID); err != nil {
		return next, news, err
	}
	next.Late, next.InTime = true, v.open.game.Cleared
	return next, append(news, fmt.Sprintf("This daily's day has ended. Finish it, and it counts with the %d that you had then.", next.InTime)), nil
}
