package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// errNotRun marks a job that was put off because of another in its batch.
var errNotRun = errors.New("the write has not run")

const (
	causeLocked = "the database is locked by another process"
	causeBug    = "the server has a bug"
)

func isLocked(err error) bool {
	cause, _ := rules.TroubleCause(err)
	return cause == causeLocked
}

// isFinal reports whether trying a write again at once would be of no use.
func isFinal(err error) bool {
	cause, _ := rules.TroubleCause(err)
	return cause == causeLocked || cause == causeBug
}

// A link is the writer's own connection, so that readers never keep it waiting.
type link struct {
	db     *sql.DB
	conn   *sql.Conn
	tx     *runner
	usedAt time.Time
}

func (l *link) connect(ctx context.Context, b backend) error {
	l.usedAt = time.Now()
	if l.conn != nil {
		return nil
	}
	conn, err := l.db.Conn(ctx)
	if err != nil {
		return trouble(b, err)
	}
	l.conn, l.tx = conn, newRunner(conn, b)
	if b.dialect().remote {
		return nil
	}
	return l.tx.exec(ctx, `PRAGMA busy_timeout = 1`) // see writer.lock
}

// drop rolls back, whatever state the connection is in.
func (l *link) drop() {
	if l.conn != nil {
		l.tx.close()
		discard(l.conn)
		l.conn = nil
	}
}

// rest gives the connection back to the pool, which closes it unless it is soon wanted again.
func (l *link) rest() {
	if l.conn != nil {
		l.tx.close()
		l.conn.Close()
		l.conn = nil
	}
}

// discard closes a connection instead of returning it to the pool.
func discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // the error is the means
}

// commit runs a batch in one transaction, and leaves each job's outcome in it.
func (w *writer) commit(batch []*job) {
	start := time.Now()
	soonest := slices.MinFunc(batch, func(a, b *job) int { return a.wait.deadline.Compare(b.wait.deadline) }).wait
	ctx, cancel := context.WithDeadline(w.ctx, soonest.deadline)
	defer cancel()
	if w.limit.silentAt.after(w.link.usedAt) {
		w.link.drop() // a network that has come back may have forgotten it
	}
	culprit, err := w.transact(ctx, batch)
	if err == nil {
		w.limit.answeredAt.mark()
		if w.committed != nil {
			w.committed(time.Since(start))
		}
		return
	}
	if !w.handsOver(err) || w.link.tx.exec(ctx, `ROLLBACK`) != nil {
		w.link.drop()
	}
	late := ctx.Err() != nil && !isFinal(err)
	for _, j := range batch {
		blameless := culprit != nil && j != culprit && isFinal(err)
		j.err = err
		if blameless || late {
			j.err = errNotRun // the next attempt answers those whose time is up
		}
	}
}

// transact returns an error only if the whole transaction is lost, and with it
// the job that lost it, if one did.
func (w *writer) transact(ctx context.Context, batch []*job) (culprit *job, err error) {
	if err := w.link.connect(ctx, w.backend); err != nil {
		return nil, err
	}
	w.link.tx.revised = nil
	if err := w.lock(ctx); err != nil {
		return nil, err
	}
	if !w.backend.dialect().remote {
		// With its lock taken SQLite waits for nobody, and watching a context
		// costs its driver a goroutine for each statement.
		ctx = context.Background()
	}
	// Plain moves go first, so that the locks which the others take are held for less time.
	for _, j := range batch {
		if !j.bare {
			continue
		}
		w.runJob(ctx, j)
		if j.err != nil && !isRefusal(j.err) && !errors.Is(j.err, errNotRun) {
			return j, j.err
		}
	}
	start := time.Now()
	for _, j := range batch {
		if j.bare {
			continue
		}
		if err := w.runInSavepoint(ctx, j); err != nil {
			return j, err
		}
		if isFinal(j.err) && !w.handsOver(j.err) || time.Since(start) > longestBatch {
			break // the rest go in the next batch
		}
	}
	return nil, commitRevised(ctx, w.link.tx)
}

// lock begins a transaction. A busy server leaves SQLite's lock free for only moments,
// which SQLite's own ever longer sleeps would miss. So the tries are brief, and many.
func (w *writer) lock(ctx context.Context) error {
	d := w.backend.dialect()
	if d.remote {
		return w.link.tx.exec(ctx, w.begin)
	}
	for began := time.Now(); ; {
		err := w.link.tx.exec(context.Background(), w.begin)
		if !isLocked(err) || ctx.Err() != nil || time.Since(began) > d.lockPatience {
			return err
		}
	}
}

func (w *writer) runInSavepoint(ctx context.Context, j *job) error {
	tx := w.link.tx
	if err := tx.exec(ctx, `SAVEPOINT job`); err != nil {
		return err
	}
	w.runJob(ctx, j)
	if j.err != nil {
		err := tx.exec(ctx, `ROLLBACK TO job`)
		if err != nil && rules.IsTrouble(j.err) {
			return j.err // which is why the transaction has gone
		} else if err != nil {
			return err
		}
	}
	return tx.exec(ctx, `RELEASE job`)
}

// runJob turns a panic into that job's error, so that the others go on.
func (w *writer) runJob(ctx context.Context, j *job) {
	j.running.Lock()
	defer j.running.Unlock()
	if j.wait.over() { // its caller may have gone
		return
	}
	defer func() {
		value := recover()
		if value != nil {
			j.err = &rules.Trouble{Cause: causeBug, Err: errors.New("panic in a write: " + fault.PanicReport(value))}
		}
	}()
	j.err = j.write(ctx, w.link.tx)
}
