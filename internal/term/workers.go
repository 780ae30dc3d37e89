package term

import (
	"sync/atomic"
	"time"
)

const (
	mostIdleWorkers = 32
	workerPatience  = time.Second
)

// Workers are the goroutines that a server's sessions share, to update their
// models and send their frames. A nil *Workers starts a goroutine for each job.
//
// A goroutine of a session's own would keep the deepest stack that it has lately
// needed, which is a fifth of all that a session costs. A new goroutine for each
// key suits a crowd no better: while Go collects garbage it makes each new one do
// a fixed share of that work first, and keys then queue up behind the collector.
type Workers struct {
	jobs chan func()
	idle atomic.Int32
}

// NewWorkers returns Workers that need no closing, since an idle one soon ends.
func NewWorkers() *Workers { return &Workers{jobs: make(chan func())} }

// start never waits for another job.
func (w *Workers) start(job func()) {
	if w == nil {
		go job()
		return
	}
	select {
	case w.jobs <- job:
	default:
		go w.work(job)
	}
}

func (w *Workers) work(job func()) {
	patience := time.NewTimer(workerPatience)
	defer patience.Stop()
	for ; job != nil; job = w.next(patience) {
		job()
	}
}

// next returns nil if this worker is no longer needed.
func (w *Workers) next(patience *time.Timer) func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > mostIdleWorkers {
		return nil
	}
	patience.Reset(workerPatience)
	select {
	case job := <-w.jobs:
		return job
	case <-patience.C:
		return nil
	}
}
