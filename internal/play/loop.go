package play

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/game"
)

// A FrontEnd is one way to play: it draws events, and turns input into actions.
type FrontEnd interface {
	// Show draws a turn's events, of which there may be none.
	Show(events []event.Event)
	// Listen is called whenever the visit could act. It returns where the next
	// input will come, or nil to take none until there is news.
	Listen() <-chan Input
	// Await runs a step that may be stuck on the store, and can let the player go meanwhile.
	Await(step func())
}

// An Input runs on the visit's goroutine, and returns what the player did, or
// else why there will be no more.
type Input func() (action.Action, error)

// Run shows the first events, and then takes turns until the player leaves. It
// returns nil for that, and otherwise what ended the visit.
//
// A turn is Do for an input, or News after Wake. The full screen takes its turns
// from Bubble Tea's loop, which owns its goroutine.
func (v *Visit) Run(front FrontEnd, events []event.Event) (err error) {
	for err == nil {
		front.Show(events)
		if left, leaving := event.Find[event.Left](events); leaving {
			return left.Err
		}
		events, err = v.turn(front)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (v *Visit) turn(front FrontEnd) (events []event.Event, err error) {
	var input <-chan Input
	if len(v.Wake()) == 0 && !v.Blocked() { // news comes before input
		input = front.Listen()
	}
	wait := func() {
		select {
		case take := <-input:
			var a action.Action
			if a, err = take(); err == nil {
				front.Await(func() { events = v.Do(a) })
			}
		case <-v.Wake():
			events = v.News()
		case <-v.Context().Done():
		}
	}
	if input == nil && v.job != nil {
		front.Await(wait)
	} else {
		wait()
	}
	return events, cmp.Or(context.Cause(v.Context()), err)
}

// Wake signals that there may be News.
func (v *Visit) Wake() <-chan struct{} { return v.presence.Wake() }

// News returns what has happened by itself: the end of slow work, a par that is
// ready, a change in the match, a new name, or a game that was taken over.
func (v *Visit) News() []event.Event {
	v.out.Add(v.presence.Inbox.Take()...)
	if v.job.ended() {
		rest := v.job.rest
		v.job = nil
		v.presence.WakeUp() // for whatever else is new
		return v.settle(rest())
	}
	err := v.seat.FollowMatch()
	if v.presence.Nudged() && v.reread() != nil {
		v.presence.Recheck()
	}
	return v.settle(err)
}

func (v *Visit) reread() error {
	name := v.player().Name
	if err := v.session.Reload(v.Context()); err != nil {
		return err
	}
	if v.player().Name != name {
		v.out.Add(event.Renamed{Name: v.player().Name})
	}
	watchers, err := v.hub.Store.Watchers(v.Context(), v.player().ID)
	if err != nil {
		return err
	}
	if watchers != v.watchers {
		v.watchers = watchers
		v.out.Add(event.Watched{By: watchers})
	}
	return v.game.Recheck()
}

// Blocked reports whether slow work is under way that the next action must wait for.
func (v *Visit) Blocked() bool { return v.job != nil && v.job.blocks }

// A job is slow work on a goroutine of its own. A visit has one at most.
type job struct {
	blocks bool
	cancel context.CancelFunc
	done   atomic.Bool
	rest   func() error // once done
}

func (j *job) ended() bool { return j != nil && j.done.Load() }

func (j *job) drop() {
	if j != nil {
		j.cancel()
	}
}

// await starts work, if there is any, that the next action must wait for.
func (v *Visit) await(work game.Work, err error) error {
	v.start(work, true)
	return err
}

// meanwhile starts the solver's work, if there is any, while the player goes on.
func (v *Visit) meanwhile(work game.Work, err error) error {
	v.start(work, false)
	return err
}

// start drops any earlier work, which the player has gone on from.
func (v *Visit) start(work game.Work, blocks bool) {
	if work == nil {
		return
	}
	v.job.drop()
	ctx, cancel := context.WithCancel(v.Context())
	j := &job{blocks: blocks, cancel: cancel}
	v.job = j
	go func() {
		defer v.presence.WakeUp()
		defer j.done.Store(true)
		defer cancel()
		defer func() {
			if value := recover(); value != nil {
				report := fault.PanicReport(value)
				j.rest = func() error { panic(report) } // where the session can survive it
			}
		}()
		j.rest = work(ctx)
	}()
}
