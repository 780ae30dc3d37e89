package term

import (
	"context"
	"reflect"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/fault"
)

// A guard is the model that Bubble Tea sees. It stands between the real one and
// everything in Bubble Tea that assumes a process has only one user.
type guard struct {
	console *Console
	screen  *screen
	model   tea.Model
	size    tea.WindowSizeMsg // at the start
	view    tea.View          // the last good one

	ctx   context.Context
	stop  context.CancelCauseFunc
	taken chan struct{} // tells feed that the model has had its event

	feeding  bool // the message being handled came from feed
	panicked atomic.Pointer[string]
}

// filter sees each message before Bubble Tea acts on it.
func (g *guard) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case event:
		if g.ctx.Err() != nil {
			return tea.QuitMsg{} // and the event stays pending
		}
		g.feeding, g.console.typing = true, msg.more
		if _, ok := msg.msg.(resize); ok {
			g.screen.current.Store(false)
			return g.console.size()
		}
		return msg.msg
	case tea.InterruptMsg:
		return tea.QuitMsg{}
	case tea.SuspendMsg: // would stop the whole process
		return nil
	case tea.WindowSizeMsg, tea.EnvMsg: // Bubble Tea's own, which come late
		return nil
	}
	return msg
}

func (g *guard) Init() tea.Cmd {
	defer g.rescue()
	first := g.command(g.model.Init())
	_, second := g.Update(g.size)
	g.screen.open(g.View(), g.size)
	return tea.Batch(first, second)
}

func (g *guard) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = g
	if g.feeding {
		g.feeding = false
		defer func() { g.taken <- struct{}{} }()
	}
	if g.panicked.Load() != nil {
		return g, nil
	}
	defer g.rescue()
	g.model, cmd = g.model.Update(msg)
	return g, g.command(cmd)
}

func (g *guard) View() (view tea.View) {
	defer func() { view = g.view }()
	defer g.rescue()
	if g.panicked.Load() == nil {
		next := g.model.View()
		if g.screen.current.Load() && next.Content != g.view.Content {
			g.screen.current.Store(false)
		}
		g.view = next
	}
	return g.view
}

// command makes a command safe to run. tea.Quit takes effect here and now: as a
// command it would race with the keys typed after it.
func (g *guard) command(cmd tea.Cmd) tea.Cmd {
	if reflect.ValueOf(cmd).Pointer() == reflect.ValueOf(tea.Quit).Pointer() {
		g.stop(errQuit)
		return nil
	}
	return g.rescued(cmd)
}

func (g *guard) rescued(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer g.rescue()
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			safe := make(tea.BatchMsg, len(batch))
			for i, cmd := range batch {
				safe[i] = g.rescued(cmd)
			}
			return safe
		}
		return msg
	}
}

// rescue turns a panic into an orderly end. Bubble Tea would print it on the
// server's standard error, outside the log.
func (g *guard) rescue() {
	if value := recover(); value != nil {
		g.fail(fault.PanicReport(value))
	}
}

func (g *guard) fail(report string) {
	g.panicked.CompareAndSwap(nil, &report)
	g.stop(ErrPanic)
}
