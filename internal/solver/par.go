package solver

import (
	"context"
	"sync"
	"time"

	"example.org/gridmatch/engine"
)

const (
	parBudget = time.Second
	// The par of a small board is to be proved, even the rare one that is slow.
	proofBudget = 10 * time.Second
	// A board with no more squares than this is proved in a few milliseconds.
	quicklyProved = 6 * 8

	// crowdTime is divided by the square of how many pars wait for each core. With
	// 40 waiting, a par gets 125 ms, and with 150 it gets 9 ms. So the queue stops
	// growing at a length that depends little on how fast games are played.
	crowdTime = 200 * time.Second

	// mostHurried is how many hurried boards are remembered, in 5 MB.
	mostHurried = 1 << 14
	// calmAfter is how long after the last hurried par they are searched again.
	calmAfter = 10 * time.Second
)

// parQueue returns where a board's par waits, and how long it gets when no other does.
func parQueue(b *engine.Board) (kind, time.Duration) {
	switch squares := b.Count(); {
	case squares <= quicklyProved:
		return smallPars, proofBudget
	case squares <= alwaysProved:
		return mediumPars, proofBudget
	}
	return largePars, parBudget
}

// crowdLimit is the most time that a par may have, given how many are waiting.
func (p *Pool) crowdLimit(k kind) time.Duration {
	waiting := time.Duration(p.scheduler.waiting(k) / p.scheduler.workers)
	if k == smallPars || waiting == 0 {
		return proofBudget
	}
	return crowdTime / (waiting * waiting)
}

// Par finds the best line that it can for a starting board. If a crowd cuts the
// search short, it is done again in full later, and Improved is told the result.
func (p *Pool) Par(ctx context.Context, owner Owner, b engine.Board) (Result, error) {
	k, budget := parQueue(&b)
	var result Result
	least := budget
	err := p.do(ctx, k, owner, func(s *search) {
		s.meter.most = func() time.Duration {
			least = min(least, p.crowdLimit(k))
			s.walk.settled.staySmall = p.Waiting() > 0
			return least
		}
		result = s.solve(&b, s.meter.most())
	})
	if err != nil {
		return Result{}, err
	}
	if least < budget && !result.Proven && p.Improved != nil {
		p.hurried.add(b, p.searchAgain)
	}
	return result, nil
}

// A backlog holds the boards whose par was hurried, oldest first.
type backlog struct {
	calm   time.Duration
	worker sync.WaitGroup

	mu      sync.Mutex
	boards  []engine.Board
	latest  time.Time
	working bool
	closed  bool
}

// add remembers a board, and starts work unless it is under way.
func (l *backlog) add(b engine.Board, work func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest = time.Now()
	if len(l.boards) < mostHurried {
		l.boards = append(l.boards, b)
	}
	if !l.working && !l.closed {
		l.working = true
		l.worker.Go(work)
	}
}

// close waits for the work to end, and lets no more start.
func (l *backlog) close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.worker.Wait()
}

// next returns a board, or how long to wait for calm, or neither if none is left.
func (l *backlog) next() (b *engine.Board, wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.boards) == 0 {
		l.boards, l.working = nil, false
		return nil, 0
	}
	wait = l.calm - time.Since(l.latest)
	if wait > 0 {
		return nil, wait
	}
	b, l.boards = &l.boards[0], l.boards[1:]
	return b, 0
}

// searchAgain works through the hurried boards while the server is calm.
func (p *Pool) searchAgain() {
	for p.life.Err() == nil {
		b, wait := p.hurried.next()
		switch {
		case b != nil:
			p.improve(*b)
		case wait == 0:
			return
		default:
			select {
			case <-time.After(wait):
			case <-p.life.Done():
			}
		}
	}
}

func (p *Pool) improve(b engine.Board) {
	var err error
	defer p.rescue(&err)
	_, budget := parQueue(&b)
	var result Result
	err = p.do(p.life, secondLooks, 0, func(s *search) { result = s.solve(&b, budget) })
	if err == nil {
		p.Improved(b, result)
	}
}
