package store

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/rules"
)

// One action of a player's may make several calls. Once a call has met total
// silence, those that follow soon after wait only briefly, so that the limits
// do not add up.
const (
	hurryFor    = 2 * time.Second
	hurriedWait = 300 * time.Millisecond
)

var errNoAnswer = &rules.Trouble{Cause: "the database is not answering", Err: errors.New("the time limit has passed")}

// A timeLimit bounds every read and write of one store.
type timeLimit struct {
	full time.Duration
	// onSilence runs when a wait runs out, and nobody else has had an answer lately.
	onSilence func()

	answeredAt, silentAt moment
}

// A moment is a time that goroutines share. It follows the monotonic clock.
type moment struct{ sinceStart atomic.Int64 }

var processStart = time.Now()

func (m *moment) mark() { m.sinceStart.Store(int64(time.Since(processStart))) }

func (m *moment) after(t time.Time) bool {
	marked := m.sinceStart.Load()
	return marked != 0 && processStart.Add(time.Duration(marked)).After(t)
}

// A wait is the time that one call is given.
type wait struct {
	limit           *timeLimit
	start, deadline time.Time
}

func (l *timeLimit) begin() wait {
	now, allowed := time.Now(), l.full
	silent := l.silentAt.sinceStart.Load() > l.answeredAt.sinceStart.Load()
	if silent && l.silentAt.after(now.Add(-hurryFor)) {
		allowed = min(allowed, hurriedWait)
	}
	return wait{l, now, now.Add(allowed)}
}

func (w wait) over() bool { return !time.Now().Before(w.deadline) }

func (w wait) nearlyOver() bool { return time.Until(w.deadline) < w.deadline.Sub(w.start)/5 }

// ranOut notes that the wait ended with no answer, and returns the error for that.
func (w wait) ranOut() error {
	hurried := w.deadline.Sub(w.start) < w.limit.full
	if !hurried && !w.limit.answeredAt.after(time.Now().Add(-w.limit.full/2)) {
		w.limit.silentAt.mark()
		w.limit.onSilence()
	}
	return errNoAnswer
}

// within runs call under the limit. A nil timeLimit is no limit.
func (l *timeLimit) within(ctx context.Context, call func(context.Context) error) error {
	if l == nil {
		return call(ctx)
	}
	w := l.begin()
	bounded, cancel := context.WithDeadline(ctx, w.deadline)
	defer cancel()
	err := call(bounded)
	switch {
	case err == nil || isRefusal(err):
		l.answeredAt.mark()
	case ctx.Err() == nil && (w.over() || errors.Is(err, context.DeadlineExceeded)): // connecting has a limit of its own
		return w.ranOut()
	}
	return err
}

// A turn is a lock that can be waited for under a time limit.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context, l *timeLimit) error {
	select {
	case t <- struct{}{}:
		return nil
	default:
	}
	w := l.begin()
	select {
	case t <- struct{}{}:
		return nil
	case <-time.After(time.Until(w.deadline)):
		return w.ranOut()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) release() { <-t }
