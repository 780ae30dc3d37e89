package solver

import (
	"cmp"
	"context"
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

	// calmAfter is how long after the last hurried par they are searched again.
	calmAfter = 10 * time.Second
)

// parQueue returns where a board's par waits, and how long it gets when no other does.
func (p *Pool) parQueue(b *engine.Board) (kind, time.Duration) {
	switch squares := b.Count(); {
	case squares <= quicklyProved:
		return smallPars, proofBudget
	case squares <= alwaysProved:
		return mediumPars, proofBudget
	}
	return largePars, cmp.Or(p.ParBudget, parBudget)
}

// crowdLimit is the most time that a par may have, given how many are waiting.
func (p *Pool) crowdLimit(k kind) time.Duration {
	waiting := time.Duration(p.scheduler.waiting(k) / p.scheduler.workers)
	if k == smallPars || waiting == 0 {
		return proofBudget
	}
	return crowdTime / (waiting * waiting)
}

// Par finds the best line that it can for a starting board. A crowd may cut the
// search short, which the result says.
func (p *Pool) Par(ctx context.Context, owner Owner, b engine.Board) (Result, error) {
	k, budget := p.parQueue(&b)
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
	result.Hurried = least < budget && !result.Proven
	if result.Hurried {
		p.lastHurry.Store(new(time.Now()))
	}
	return result, nil
}

// Calm reports whether some time has passed since the pool began, and since it last hurried a par.
func (p *Pool) Calm() bool { return time.Since(*p.lastHurry.Load()) > calmAfter }

// ParAgain is Par with all of its time, behind all other work.
func (p *Pool) ParAgain(ctx context.Context, b engine.Board) (Result, error) {
	_, budget := p.parQueue(&b)
	var result Result
	err := p.do(ctx, secondLooks, 0, func(s *search) { result = s.solve(&b, budget) })
	if err != nil {
		return Result{}, err
	}
	return result, nil
}
