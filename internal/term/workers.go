package term

import "time"

const workerLife = time.Second

// Workers are the goroutines that a server's sessions share, to update their
// models and send their frames. A nil *Workers starts a goroutine for each job.
//
// A goroutine of a session's own would keep the deepest stack that it has lately
// needed, which is a fifth of all that a session costs. A new goroutine for each
// key suits a crowd no better: while Go collects garbage it makes each new one do
// a fixed share of that work first, and keys then queue up behind the collector.
type Workers struct {
	jobs chan func() // nil retires the worker that takes it
}

// NewWorkers returns Workers that need no closing, since each soon retires.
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

// work retires one worker after a while, which need not be this one. A timer on
// each wait for a job would cost more than the wait.
func (w *Workers) work(job func()) {
	time.AfterFunc(workerLife, func() { w.jobs <- nil })
	for ; job != nil; job = <-w.jobs {
		job()
	}
}
