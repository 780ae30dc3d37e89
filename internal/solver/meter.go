package solver

import (
	"context"
	"runtime"
	"time"
)

const (
	pollTicks = 256 // positions between looks at the clock: 0.1 ms at most

	// Left alone, Go's scheduler would let a key wait 10 ms behind the search.
	yieldEvery = 500 * time.Microsecond
)

// A meter counts a search's work, and says when it must stop.
type meter struct {
	ctx     context.Context
	yield   func() (waited time.Duration) // lets other searches have the core; may be nil
	most    func() time.Duration          // lowers the limit as the search goes on; may be nil
	start   time.Time                     // moved on by every wait, which is not charged
	limit   time.Duration
	yielded time.Duration // what was spent at the last yield
	ticks   int
	stopped bool
}

func newMeter(ctx context.Context, yield func() time.Duration) meter {
	return meter{ctx: ctx, yield: yield, start: time.Now()}
}

// spent returns how long the search has had a core.
func (m *meter) spent() time.Duration { return time.Since(m.start) }

func (m *meter) remaining() time.Duration { return m.limit - m.spent() }

// allow lets the search run for a budget from now.
func (m *meter) allow(budget time.Duration) {
	spent := m.spent()
	m.limit = max(spent+budget, budget) // the sum may overflow
	m.stopped = budget <= 0 || m.ctx.Err() != nil
}

// tick counts one position.
func (m *meter) tick() {
	m.ticks++
	if m.ticks%pollTicks == 0 {
		m.poll()
	}
}

func (m *meter) poll() {
	spent := m.spent()
	if spent-m.yielded >= yieldEvery {
		runtime.Gosched()
		m.yielded = m.spent()
		if m.yield != nil {
			m.start = m.start.Add(m.yield())
		}
		if m.most != nil {
			m.limit = min(m.limit, m.most())
		}
	}
	m.stopped = spent >= m.limit || m.ctx.Err() != nil
}
