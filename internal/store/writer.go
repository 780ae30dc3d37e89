package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/rules"
)

const (
	// maxBatch bounds how long the first write in a batch waits for the last.
	maxBatch = 256
	// longestBatch does the same for slow writes, such as the ends of many games.
	longestBatch = 100 * time.Millisecond
	// briefWait is how long a player who is leaving waits for the database.
	briefWait = 250 * time.Millisecond
	// closingWait is how long the writes that are queued may hold up Close.
	closingWait = time.Second
)

var errClosed = &rules.Trouble{Cause: "the server is stopping", Err: sql.ErrConnDone}

// A write is all or nothing, and must be safe to run again after a commit whose
// answer was lost.
type write func(ctx context.Context, tx *runner) error

type job struct {
	write write
	// bare skips the savepoint, for a write that refuses before it changes anything.
	bare bool
	done func(error)

	wait    wait
	err     error
	retried bool
	// running is held while write runs, so that a caller who gives up never
	// shares its variables with it.
	running sync.Mutex
}

// A writer makes all of a process's writes. Those that arrive during one commit
// share the next, so the disk's delay is paid once per batch and nobody is
// answered before their write is durable.
//
// On PostgreSQL it does not wait for a row that another process has locked, since
// every write behind would wait too. It hands that write to a second writer.
type writer struct {
	backend    backend
	limit      *timeLimit
	committed  func(time.Duration)
	link       link
	begin      string
	patient    *writer                  // the second writer, if this one has one
	occasional bool                     // this is the second, and keeps no connection
	failure    *atomic.Pointer[failure] // the latest of either

	ctx     context.Context // ends when Close has waited long enough
	giveUp  context.CancelFunc
	stopped chan struct{}

	mu       sync.Mutex
	wake     sync.Cond
	queue    []*job
	stopping bool
	busyFrom time.Time // when the batch in progress began, if there is one
}

type failure struct {
	err error
	at  time.Time
}

func startWriter(db *sql.DB, b backend, limit *timeLimit, committed func(time.Duration)) *writer {
	latest := new(atomic.Pointer[failure])
	newWriter := func() *writer {
		w := &writer{backend: b, limit: limit, committed: committed, link: link{db: db}, begin: b.dialect().begin, failure: latest}
		w.ctx, w.giveUp = context.WithCancel(context.Background())
		w.wake.L, w.stopped = &w.mu, make(chan struct{})
		return w
	}
	w := newWriter()
	if b.dialect().remote {
		w.begin += `; SET LOCAL lock_timeout = '5ms'`
		w.patient = newWriter()
		w.patient.occasional = true
		go w.patient.run()
	}
	go w.run()
	return w
}

func (w *writer) do(f write) error { return w.wait(&job{write: f}) }

// wait returns within the time limit. A write that has run out of time is never
// begun, but one whose commit is under way may still reach the disk.
func (w *writer) wait(j *job) error {
	result := make(chan error, 1)
	j.done = func(err error) { result <- err }
	w.submit(j)
	timer := time.NewTimer(time.Until(j.wait.deadline))
	defer timer.Stop()
	select {
	case err := <-result:
		return err
	case <-timer.C:
		j.running.Lock()
		defer j.running.Unlock()
		return w.whyLate(j)
	}
}

// waitBriefly leaves a write to finish by itself if it is slow.
func (w *writer) waitBriefly(f write, done func(error)) {
	finished := make(chan struct{})
	w.submit(&job{write: f, done: func(err error) {
		done(err)
		close(finished)
	}})
	select {
	case <-finished:
	case <-time.After(briefWait):
	}
}

// whyLate blames whatever held up the writes ahead of a job.
func (w *writer) whyLate(j *job) error {
	silence := j.wait.ranOut()
	latest := w.failure.Load()
	if latest != nil && latest.at.After(j.wait.start) {
		return latest.err
	}
	return silence
}

// submit never blocks. Jobs run in the order submitted, but for bare ones and
// those that meet a lock.
func (w *writer) submit(j *job) {
	j.wait = w.limit.begin()
	w.enqueue(j)
}

func (w *writer) enqueue(j *job) {
	w.mu.Lock()
	stopping := w.stopping
	if !stopping {
		w.queue = append(w.queue, j)
		w.wake.Signal()
	}
	w.mu.Unlock()
	if stopping {
		j.done(errClosed)
	}
}

func (w *writer) stop() {
	w.mu.Lock()
	w.stopping = true
	w.wake.Signal()
	w.mu.Unlock()
	defer time.AfterFunc(closingWait, w.giveUp).Stop()
	<-w.stopped
	w.giveUp()
	if w.patient != nil {
		w.patient.stop()
	}
}

// hung reports whether a batch has lasted far longer than any limit allows.
func (w *writer) hung() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.busyFrom.IsZero() && time.Since(w.busyFrom) > 2*w.limit.full
}

// take adds the queued jobs to those in hand. It waits while there are none, and
// returns none once the writer is stopping.
func (w *writer) take(inHand []*job) []*job {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.busyFrom = time.Time{}
	for len(inHand)+len(w.queue) == 0 && !w.stopping {
		w.wake.Wait()
	}
	w.busyFrom = time.Now()
	inHand = append(inHand, w.queue...)
	w.queue = nil
	return inHand
}

func (w *writer) run() {
	defer close(w.stopped)
	defer w.link.drop()
	for jobs := w.take(nil); len(jobs) > 0; jobs = w.take(jobs) {
		size := min(len(jobs), maxBatch)
		again := w.attempt(jobs[:size])
		jobs = append(again, jobs[size:]...)
		if w.occasional {
			w.link.rest()
		}
	}
}

// handsOver reports whether a write that failed in this way goes to the patient writer.
func (w *writer) handsOver(err error) bool { return w.patient != nil && isLocked(err) }

// attempt commits a batch and answers its jobs, but for those that it returns
// to be tried again.
func (w *writer) attempt(jobs []*job) (again []*job) {
	var batch []*job
	for _, j := range jobs {
		switch {
		case w.ctx.Err() != nil:
			j.done(errClosed)
		case j.wait.nearlyOver(): // running out of time would cost its whole batch
			j.done(w.whyLate(j))
		default:
			j.err = errNotRun
			batch = append(batch, j)
		}
	}
	if len(batch) == 0 {
		return nil
	}
	w.commit(batch)
	for _, j := range batch {
		if w.handsOver(j.err) {
			w.patient.enqueue(j)
			continue
		}
		if rules.IsTrouble(j.err) {
			w.noteFailure(j.err)
		}
		switch {
		case errors.Is(j.err, errNotRun):
			again = append(again, j)
		case rules.IsTrouble(j.err) && !isFinal(j.err) && !j.retried:
			j.retried = true
			again = append(again, j)
		default:
			j.done(j.err)
		}
	}
	return again
}

// noteFailure also drops the connection, which may have been opened while the
// database was read-only, and would stay so.
func (w *writer) noteFailure(err error) {
	w.link.drop()
	w.failure.Store(&failure{err, time.Now()})
}
