package solver

import "slices"

// These limit the unfinished jobs of one kind. A thousand players, each at their
// own limit, do not fill the pool.
const (
	ownerLimit = 8
	poolLimit  = 8192
)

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
	q.jobs[j.owner] = without(q.jobs[j.owner], j)
	if len(q.jobs[j.owner]) == 0 {
		delete(q.jobs, j.owner)
		q.line = without(q.line, j.owner)
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
