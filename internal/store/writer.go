package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"sync"
	"time"

	"example.org/gridmatch/internal/rules"
)

// maxBatch bounds how long the first write in a batch waits for the last.
const maxBatch = 256

var errClosed = &rules.Trouble{Cause: "the server is stopping", Err: sql.ErrConnDone}

// A write is all or nothing, and must be safe to run again after a commit whose
// answer was lost.
type write func(ctx context.Context, tx *runner) error

type job struct {
	write write
	// bare skips the savepoint, for a write that refuses before it changes anything.
	bare bool
	done func(error)
	err  error
}

// A writer makes all of a process's writes. Those that arrive during one commit
// share the next, so the disk's delay is paid once per batch and nobody is
// answered before their write is durable.
type writer struct {
	db        *sql.DB
	backend   backend
	committed func(time.Duration)

	conn *sql.Conn
	tx   *runner

	mu      sync.Mutex
	wake    sync.Cond
	queue   []*job
	stopped bool
	gone    chan struct{}
}

func startWriter(db *sql.DB, b backend, committed func(time.Duration)) *writer {
	w := &writer{db: db, backend: b, committed: committed, gone: make(chan struct{})}
	w.wake.L = &w.mu
	go w.run()
	return w
}

func (w *writer) do(f write) error { return w.wait(&job{write: f}) }

func (w *writer) wait(j *job) error {
	result := make(chan error, 1)
	j.done = func(err error) { result <- err }
	w.submit(j)
	return <-result
}

// submit never blocks. Jobs run in the order submitted, but for bare ones.
func (w *writer) submit(j *job) {
	w.mu.Lock()
	stopped := w.stopped
	if !stopped {
		w.queue = append(w.queue, j)
		w.wake.Signal()
	}
	w.mu.Unlock()
	if stopped {
		j.done(errClosed)
	}
}

func (w *writer) stop() {
	w.mu.Lock()
	w.stopped = true
	w.wake.Signal()
	w.mu.Unlock()
	<-w.gone
}

// take waits for jobs, and returns none once the writer has stopped.
func (w *writer) take() []*job {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) == 0 && !w.stopped {
		w.wake.Wait()
	}
	jobs := w.queue
	w.queue = nil
	return jobs
}

func (w *writer) run() {
	defer close(w.gone)
	defer w.disconnect()
	for jobs := w.take(); len(jobs) > 0; jobs = w.take() {
		var broken error
		for batch := range slices.Chunk(jobs, maxBatch) {
			// After one batch has waited out a lock, the rest need not each wait again.
			if broken == nil {
				broken = w.commitWithRetry(batch)
			} else {
				fail(batch, broken)
			}
			for _, j := range batch {
				j.done(j.err)
			}
		}
	}
}

func fail(batch []*job, err error) {
	for _, j := range batch {
		j.err = err
	}
}

func (w *writer) commitWithRetry(batch []*job) (err error) {
	for attempt := 0; attempt < w.backend.dialect().attempts && len(batch) > 0; attempt++ {
		if err = w.commit(batch); err != nil {
			fail(batch, err)
			w.disconnect() // which rolls back, whatever state the connection is in
		}
		batch = slices.DeleteFunc(slices.Clone(batch), func(j *job) bool { return j.err == nil || isRefusal(j.err) })
	}
	return err
}

func (w *writer) commit(batch []*job) error {
	ctx, start, d := context.Background(), time.Now(), w.backend.dialect()
	if d.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, d.timeout)
		defer cancel()
	}
	if w.conn == nil {
		conn, err := w.db.Conn(ctx)
		if err != nil {
			return trouble(w.backend, err)
		}
		w.conn, w.tx = conn, newRunner(conn, w.backend)
	}
	if err := w.tx.exec(ctx, d.begin); err != nil {
		return err
	}
	// Plain moves go first, since the others may take the lock that all servers share.
	for _, bare := range []bool{true, false} {
		for _, j := range batch {
			if j.bare != bare {
				continue
			}
			if err := w.apply(ctx, j); err != nil {
				return err
			}
		}
	}
	if err := w.tx.exec(ctx, `COMMIT`); err != nil {
		return err
	}
	if w.committed != nil {
		w.committed(time.Since(start))
	}
	return nil
}

// apply returns an error only if the whole transaction is lost.
func (w *writer) apply(ctx context.Context, j *job) error {
	if j.bare {
		if j.err = j.write(ctx, w.tx); isRefusal(j.err) {
			return nil
		}
		return j.err
	}
	if err := w.tx.exec(ctx, `SAVEPOINT job`); err != nil {
		return err
	}
	if j.err = j.write(ctx, w.tx); j.err != nil {
		if err := w.tx.exec(ctx, `ROLLBACK TO job`); err != nil && isRefusal(j.err) {
			return err
		} else if err != nil {
			return errors.Join(j.err, err)
		}
	}
	return w.tx.exec(ctx, `RELEASE job`)
}

func (w *writer) disconnect() {
	if w.conn != nil {
		w.tx.close()
		discard(w.conn)
		w.conn = nil
	}
}

// discard closes a connection instead of returning it to the pool.
func discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // the error is the means
}
