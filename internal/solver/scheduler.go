package solver

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A kind of work has its own queue, so a flood of one kind shuts out no other.
type kind uint8

const (
	hints kind = iota
	dailies
	reviews
	pars
	kinds
)

// shares is how many turns each kind gets in a round, in order of urgency.
var shares = [kinds]int{hints: 8, dailies: 4, reviews: 2, pars: 2}

const (
	turnLength = 2 * time.Millisecond

	// These limit the unfinished jobs of one kind. A thousand players, each at
	// their own limit, do not fill the pool.
	ownerLimit = 8
	poolLimit  = 8192
)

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
			if j = s.next(); j == nil {
				return
			}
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
		if s.turns[k] < shares[k] {
			if j := s.queues[k].next(); j != nil {
				return j
			}
		}
	}
	return nil
}

func (s *scheduler) waiting() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range kinds {
		n += s.queues[k].size - len(s.queues[k].started)
	}
	return n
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

// A queue holds the unfinished jobs of one kind. An owner has one job under way
// at a time, and then goes to the back of the line.
type queue struct {
	jobs    map[Owner][]*job // oldest first
	size    int
	line    []Owner // those with no job started
	started []*job
}

func (q *queue) add(j *job) bool {
	own := q.jobs[j.owner]
	if len(own) >= ownerLimit || q.size >= poolLimit {
		return false
	}
	if q.jobs == nil {
		q.jobs = map[Owner][]*job{}
	}
	if len(own) == 0 {
		q.line = append(q.line, j.owner)
	}
	q.jobs[j.owner] = append(own, j)
	q.size++
	return true
}

// next returns a job that wants a core. It starts one only if every started job
// has a core, so no more than one job a core holds memory.
func (q *queue) next() *job {
	for _, j := range q.started {
		if !j.running {
			return j
		}
	}
	if len(q.line) == 0 {
		return nil
	}
	j := q.jobs[q.line[0]][0]
	q.line, q.started = q.line[1:], append(q.started, j)
	return j
}

func (q *queue) remove(j *job) {
	q.size--
	if slices.Contains(q.started, j) {
		q.started, q.line = without(q.started, j), append(q.line, j.owner)
	}
	if q.jobs[j.owner] = without(q.jobs[j.owner], j); len(q.jobs[j.owner]) == 0 {
		delete(q.jobs, j.owner)
		q.line = without(q.line, j.owner)
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
