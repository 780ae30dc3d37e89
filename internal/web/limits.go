package web

import (
	"context"
	"net"
	"time"

	"golang.org/x/time/rate"
)

// Players come first. Whatever visitors ask for, the pages get a fixed share of the machine.
const (
	maxConnections = 1024
	maxHeaderBytes = 16 << 10 // leaves room for the cookies of other sites in the domain
	maxAddress     = 512      // bytes of a request's path and query

	readPatience  = 5 * time.Second
	queuePatience = 5 * time.Second // for a request's turn
	writePatience = 30 * time.Second
	idlePatience  = 10 * time.Second

	requestsPerSecond = 500
	bytesPerRequest   = 32 << 10 // a larger answer counts as several requests

	// Pages are made for one second in so many. Searches have a share of their
	// own, so that a slow one never holds up a live match or a replay.
	pagesOneIn    = 5
	searchesOneIn = 10
	savedWork     = 2 * time.Second // what a quiet spell can save up

	wrongCodesPerSecond = 5
	wrongCodesAtOnce    = 20
)

// queryPatience is for the database, while one page is made. Tests lengthen it.
var queryPatience = 4 * time.Second

// waitFor takes n of a limiter's tokens. If they would come too late, it still
// waits until then to say so: a quick refusal would only speed a flood up.
func waitFor(ctx context.Context, limiter *rate.Limiter, n int) error {
	err := limiter.WaitN(ctx, min(n, limiter.Burst()))
	if err != nil {
		<-ctx.Done()
	}
	return err
}

// A workshop makes one page at a time, and rests in proportion to the work.
type workshop struct {
	oneIn int // it works for one second in so many
	turn  chan struct{}
	// rested is when the work so far is paid for. Whoever has the turn may use it.
	rested time.Time
}

func newWorkshop(oneIn int) *workshop {
	return &workshop{oneIn: oneIn, turn: make(chan struct{}, 1)}
}

// do runs work when its turn comes, unless ctx ends first. The rest that follows
// delays the next in the queue, and not this caller.
func (w *workshop) do(ctx context.Context, work func()) error {
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	savedRest := savedWork * time.Duration(w.oneIn)
	if start.Sub(w.rested) > savedRest {
		w.rested = start.Add(-savedRest)
	}
	defer func() {
		w.rested = w.rested.Add(time.Since(start) * time.Duration(w.oneIn))
		time.AfterFunc(time.Until(w.rested), func() { <-w.turn })
	}()
	work()
	return nil
}

// A pacedListener slows a flood of connections that never send a request.
type pacedListener struct {
	net.Listener
	pace *rate.Limiter
}

func (l pacedListener) Accept() (net.Conn, error) {
	time.Sleep(l.pace.Reserve().Delay())
	return l.Listener.Accept()
}
