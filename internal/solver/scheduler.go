package solver

import (
	"context"
	"sync"
	"time"
)

// A kind of work has its own queue, so a flood of one kind shuts out no other.
type kind uint8

const (
	hints kind = iota
	dailies
	reviews
	smallPars
	mediumPars
	largePars
	secondLooks // at pars that were hurried
	kinds
)

// shares is how many turns each kind gets in a round, in order of urgency.
var shares = [kinds]int{hints: 8, dailies: 4, reviews: 2, smallPars: 2, mediumPars: 2, largePars: 2, secondLooks: 1}

const turnLength = 2 * time.Millisecond

// A job is one request. It is queued, then started; a started job either holds
// a core or is ready for one.
type job struct {
	kind    kind
	owner   Owner
	cancel  context.CancelCauseFunc
	turn    chan struct{} // receives when the job is given a core
	running bool
}

func newJob(k kind, owner Owner, cancel context.CancelCauseFunc) *job {
	return &job{kind: k, owner: owner, cancel: cancel, turn: make(chan struct{}, 1)}
}

// A scheduler decides which jobs hold the cores. It has no clock: a job passes
// its core on when its turn is over.
type scheduler struct {
	workers int

	mu      sync.Mutex
	queues  [kinds]queue
	turns   [kinds]int // taken in this round
	running int
	closed  bool
}

func (s *scheduler) enter(j *job) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if !s.queues[j.kind].add(j) {
		return ErrBusy
	}
	s.dispatch()
	return nil
}

// pass gives up j's core, which j gets straight back if it is next.
func (s *scheduler) pass(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.running = false
	s.running--
	s.dispatch()
}

// leave forgets a job, whatever its state.
func (s *scheduler) leave(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j.running {
		s.running--
	}
	s.queues[j.kind].remove(j)
	s.dispatch()
}

func (s *scheduler) dispatch() {
	for s.running < s.workers && !s.closed {
		j := s.next()
		if j == nil {
			clear(s.turns[:])
			j = s.next()
		}
		if j == nil {
			return
		}
		s.turns[j.kind]++
		s.running++
		j.running = true
		j.turn <- struct{}{}
	}
}

// next returns a job of the most urgent kind that has a turn left in this round.
func (s *scheduler) next() *job {
	for k := range kinds {
		if s.turns[k] == shares[k] {
			continue
		}
		j := s.queues[k].next()
		if j != nil {
			return j
		}
	}
	return nil
}

func (s *scheduler) waiting(k kind) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queues[k].size - len(s.queues[k].started)
}

func (s *scheduler) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for k := range kinds {
		for _, jobs := range s.queues[k].jobs {
			for _, j := range jobs {
				j.cancel(errClosed)
			}
		}
	}
}
