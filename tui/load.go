package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// loadNotice is how long the screen stays as it was for a read, before saying so.
	loadNotice = 200 * time.Millisecond
	// mostHeld bounds the input that is kept during a read. It is several whole games.
	mostHeld = 16 << 10
)

// A read gets something for a screen outside Update, and returns the step that
// hands it over inside.
type read func(context.Context) (adopt func() error)

func reading[T any](get func(context.Context) (T, error), adopt func(T)) read {
	return func(ctx context.Context) func() error {
		result, err := get(ctx)
		return func() error {
			adopt(result)
			return err
		}
	}
}

// A wait is work that the next key must wait for. Leaving and resizing work meanwhile.
type wait struct {
	read    read // nil if the work is the visit's
	started bool
	slow    bool
}

type (
	doneMsg struct {
		wait  *wait
		adopt func() error
	}
	slowMsg struct{ wait *wait }
)

// startWait starts the work that is wanted, if any is.
func (m *model) startWait() {
	if s, loads := m.top().(loader); loads && m.wait == nil {
		if read := s.load(m.display); read != nil {
			m.wait = &wait{read: read}
		}
	}
	w, ctx := m.wait, m.source.ctx
	if w == nil || w.started {
		return
	}
	w.started = true
	m.cmds = append(m.cmds, tea.Tick(loadNotice, func(time.Time) tea.Msg { return slowMsg{w} }))
	if w.read != nil {
		m.cmds = append(m.cmds, func() tea.Msg { return doneMsg{w, w.read(ctx)} })
	}
}

// hold keeps input until the wait is over, unless it is a way out.
func (m *model) hold(msg tea.Msg) {
	key, _ := msg.(tea.KeyPressMsg)
	switch {
	case key.String() == "ctrl+c":
		m.serve(quit{})
	case m.wait.read != nil && m.wait.slow && len(m.held) == 0 && isWayOut(key):
		m.wait = nil
		m.serve(back{})
	case len(m.held) < mostHeld:
		m.held = append(m.held, msg)
	}
}

// endWait acts on the result, and then on the input that was held for it.
func (m *model) endWait(done doneMsg) {
	if done.wait != m.wait {
		return
	}
	m.wait = nil
	m.serve(done.adopt())
	for m.startWait(); m.wait == nil && len(m.held) > 0 && !m.quitting; m.startWait() {
		m.render() // a click is on the frame before it
		next := m.held[0]
		m.held = m.held[1:]
		m.input(next)
	}
	if len(m.held) == 0 {
		m.held = nil
	}
}
