package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// Daily opens a day's board. For the first player to ask, that is slow work,
// since a board exists nowhere beforehand.
func (o *Open) Daily(daily rules.Daily) (Work, error) {
	today := o.hub.Clock.Today()
	daily.Day, daily.Size = cmp.Or(daily.Day, today), cmp.Or(daily.Size, rules.DailySize())
	if daily.Day > today {
		return nil, fmt.Errorf("%s has not come yet: today is %s", daily.Day, today)
	}
	board, err := o.hub.Store.Daily(o.ctx, daily.Day, daily.Size)
	missing := errors.Is(err, rules.ErrNotFound)
	switch {
	case missing && daily.Day == today:
		return o.makeDaily(daily), nil
	case missing:
		return nil, fmt.Errorf("nobody opened the %s daily on %s, so that day has no board at that size", daily.Size, daily.Day)
	case err != nil:
		return nil, err
	case daily.Day == today:
		return nil, o.openDaily(daily, board)
	}
	if err := o.hub.Store.RaisePar(board, rules.FullClear(board.Count())); err != nil {
		return nil, err
	}
	o.out.Add(event.DailyPast{Day: daily.Day})
	return nil, o.practise(board, false, event.Practising)
}

func (o *Open) makeDaily(daily rules.Daily) Work {
	hub, owner, before := o.hub, solver.Owner(o.player().ID), o.game
	deal := func(ctx context.Context) (engine.Board, error) {
		board, err := hub.Solver.Clearable(ctx, owner, daily.Size, rules.Unpredictable())
		if err != nil {
			return board, err
		}
		return hub.Store.OfferDaily(daily.Day, board)
	}
	return Slowly(deal, func(board engine.Board) error {
		if o.game != before {
			o.out.Add(event.DailyReady{Daily: daily})
			return nil
		}
		return o.openDaily(daily, board)
	})
}

func (o *Open) openDaily(daily rules.Daily, board engine.Board) error {
	counted, err := o.hub.Store.CountedDaily(o.ctx, o.player().ID, daily.Day, daily.Size)
	first := errors.Is(err, rules.ErrNotFound)
	if err != nil && !first {
		return err
	}
	if counted.State == gamelog.Playing {
		return o.resumeOrOffer(counted.ID, "daily")
	}
	seenBy, seen := o.dailiesSeen[daily]
	rehearsed := seen && seenBy != o.player().ID
	o.begin(rules.Game{Mode: gamelog.Daily, Board: board, Day: daily.Day, Counted: first && !rehearsed})
	switch {
	case !first:
		result, _ := o.hub.Queries.DailyResult(o.ctx, o.player().ID, daily) // without it, there is less news
		o.out.Add(event.DailyRepeated{Cleared: counted.Cleared, Result: result})
	case rehearsed:
		o.out.Add(event.DailyRehearsed)
	default:
		o.introduceDaily(daily)
	}
	return nil
}

func (o *Open) introduceDaily(daily rules.Daily) {
	number, _ := o.hub.Queries.DailyNumber(o.ctx, daily.Day) // without it, the day is named
	o.out.Add(event.DailyOpened{Daily: daily, Number: number})
	if o.player().Throwaway {
		o.out.Add(event.DailyForGuest)
	}
	const soon = 15 * time.Minute
	if left := daily.Day.Add(1).Start(o.hub.Clock.Zone).Sub(o.hub.Clock.Now()); left < soon {
		o.out.Add(event.DailyEnding{Left: left})
	}
}

// noteDailySeen keeps a daily from being rehearsed as one player and then played as another.
func (o *Open) noteDailySeen() {
	daily := o.game.Daily()
	if _, seen := o.dailiesSeen[daily]; seen || daily.Day == "" {
		return
	}
	if o.dailiesSeen == nil {
		o.dailiesSeen = map[rules.Daily]rules.PlayerID{}
	}
	o.dailiesSeen[daily] = o.player().ID
}

// SawDaily reports whether a player was the first to open a daily on this connection.
func (o *Open) SawDaily(player rules.PlayerID) bool {
	return slices.Contains(slices.Collect(maps.Values(o.dailiesSeen)), player)
}

// markIfLate fixes the score with which a daily counts, before it is first played
// on after its board, and the solver's help with it, have become public.
func (o *Open) markIfLate(next *rules.Game, now time.Time) error {
	if !next.Counted || next.Late || next.Rules().Secret(*next, rules.DayOf(now)) {
		return nil
	}
	if !o.Stored() {
		next.Counted = false
		o.out.Add(event.DailyMissed)
		return nil
	}
	if err := o.hub.Store.MarkLate(next.ID); err != nil {
		return err
	}
	next.Late, next.InTime = true, o.game.Cleared
	o.out.Add(event.DailyLate{Cleared: next.InTime})
	return nil
}
