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

// A wait is work that the next key must wait for, such as reading a screen's
// rows. It runs outside Update, so that leaving and resizing work meanwhile.
type wait struct {
	work func(context.Context) func(*model) tea.Cmd // nil if the work is the visit's
	// forScreen lets the player leave the screen that is being read.
	forScreen bool
	started   bool
	slow      bool
}

type (
	doneMsg struct {
		wait *wait
		then func(*model) tea.Cmd
	}
	slowMsg struct{ wait *wait }
)

// A loader is a screen that shows what is in the store. After every message it
// may call read, if what it shows is out of date.
type loader interface{ load(m *model) }

// read gets something for the top screen, and then hands it to adopt.
func read[T any](m *model, get func(context.Context) (T, error), adopt func(T)) {
	m.wait = &wait{forScreen: true, work: func(ctx context.Context) func(*model) tea.Cmd {
		result, err := get(ctx)
		return func(m *model) tea.Cmd {
			m.fail(err)
			adopt(result)
			return nil
		}
	}}
}

// startWait returns the command that does the work which is wanted, if any is.
func (m *model) startWait() tea.Cmd {
	s, loads := m.top().(loader)
	if loads && m.wait == nil {
		s.load(m)
	}
	w, ctx := m.wait, m.ctx
	if w == nil || w.started {
		return nil
	}
	w.started = true
	notice := tea.Tick(loadNotice, func(time.Time) tea.Msg { return slowMsg{w} })
	if w.work == nil {
		return notice
	}
	return tea.Batch(func() tea.Msg { return doneMsg{w, w.work(ctx)} }, notice)
}

// hold keeps input until the wait is over, unless it is a way out.
func (m *model) hold(msg tea.Msg) tea.Cmd {
	key, _ := msg.(tea.KeyPressMsg)
	switch {
	case key.String() == "ctrl+c":
		return m.quit()
	case m.wait.forScreen && m.wait.slow && len(m.held) == 0 && isWayOut(key):
		m.wait = nil
		return m.leaveOn(key)
	case len(m.held) < mostHeld:
		m.held = append(m.held, msg)
	}
	return nil
}

// endWait acts on the result, and then on the input that was held for it.
func (m *model) endWait(done doneMsg) tea.Cmd {
	if done.wait != m.wait {
		return nil
	}
	m.wait = nil
	cmds := []tea.Cmd{done.then(m), m.startWait()}
	for m.wait == nil && len(m.held) > 0 && !m.quitting {
		m.render() // a click is on the frame before it
		next := m.held[0]
		m.held = m.held[1:]
		cmds = append(cmds, m.input(next), m.startWait())
	}
	if len(m.held) == 0 {
		m.held = nil
	}
	return tea.Batch(cmds...)
}
