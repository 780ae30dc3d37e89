package term

import (
	"context"
	"io"
	"reflect"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/term/render"
)

// A guard is the model that Bubble Tea sees. It stands between the real one and
// everything in Bubble Tea that assumes a process has only one user, and it
// hands each view to our own renderer.
type guard struct {
	console *Console
	screen  *screen
	lookout *lookout
	alarm   alarm
	model   tea.Model

	area    render.Area
	resized bool // since the last view

	ctx   context.Context
	stop  context.CancelCauseFunc
	taken chan struct{} // tells feed that the model has had its event

	// A key goes to a worker and back through these, and so allocates nothing on the way.
	msg       tea.Msg
	updateJob func()
	updated   chan tea.Cmd

	panicked atomic.Pointer[string]
}

// Bubble Tea does not export the type of this message.
var clipboardMsg = reflect.TypeOf(tea.SetClipboard("")())

// filter sees each message before Bubble Tea acts on it.
func (g *guard) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case event:
		if g.ctx.Err() != nil {
			return tea.QuitMsg{} // and the event stays pending
		}
		return g.take(msg)
	case AlarmMsg:
		if !g.alarm.due() {
			return nil
		}
		return g.give(msg)
	case tea.InterruptMsg:
		return tea.QuitMsg{}
	case tea.SuspendMsg: // would stop the whole process
		return nil
	case tea.WindowSizeMsg, tea.EnvMsg: // Bubble Tea's own, which come late
		return nil
	}
	if reflect.TypeOf(msg) == clipboardMsg {
		g.copy(reflect.ValueOf(msg).String())
		return nil
	}
	return msg
}

// A commandMsg has Bubble Tea run a command.
type commandMsg tea.Cmd

// take gives the model an event from the client.
func (g *guard) take(e event) tea.Msg {
	defer func() { g.taken <- struct{}{} }()
	var msg tea.Msg
	_, isResize := e.msg.(resize)
	switch {
	case isResize:
		g.area, g.resized = g.console.window.Load().area(), true
		msg = g.size()
	case g.console.in.accept(e):
		msg = within(g.area, e.msg)
	}
	if msg == nil {
		return nil
	}
	g.console.typing = e.more
	return g.give(msg)
}

// give updates the model. Most messages lead to no command, and so need not wake
// Bubble Tea's goroutines for commands and frames.
func (g *guard) give(msg tea.Msg) tea.Msg {
	_, cmd := g.Update(msg)
	if cmd != nil {
		return commandMsg(cmd)
	}
	return nil
}

// copy puts text on the clipboard. The oldest terminals would print the sequence.
func (g *guard) copy(text string) {
	if g.console.kind > monochrome && lookup(g.console.client.Env, "TERM") != "linux" {
		_, _ = io.WriteString(g.screen, ansi.SetSystemClipboard(text)) // it cannot fail
	}
}

func (g *guard) size() tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: g.area.Width, Height: g.area.Height}
}

func (g *guard) Init() tea.Cmd {
	defer g.rescue()
	first := g.command(g.model.Init())
	_, second := g.Update(g.size())
	return tea.Batch(first, second)
}

func (g *guard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	wanted, isCommand := msg.(commandMsg)
	if isCommand {
		return g, tea.Cmd(wanted)
	}
	if g.panicked.Load() != nil {
		return g, nil
	}
	g.lookout.begin()
	defer g.lookout.end()
	g.msg = msg
	g.console.client.Workers.start(g.updateJob)
	return g, <-g.updated
}

// update is a worker's job. It sends the frame too, once the event loop is free to
// go on, since that costs less than waking another worker.
func (g *guard) update() {
	cmd := g.updateModel()
	mustSend := g.draw()
	g.updated <- cmd
	if mustSend {
		g.screen.sendAll()
	}
}

func (g *guard) updateModel() tea.Cmd {
	defer g.rescue()
	model, wanted := g.model.Update(g.msg)
	g.model = model
	g.alarm.follow(model)
	return g.command(wanted)
}

// draw gives the screen the model's view, and reports whether the caller must send it.
func (g *guard) draw() bool {
	defer g.rescue()
	if g.panicked.Load() != nil {
		return false
	}
	view, rows := viewOf(g.model)
	resized := g.resized
	g.resized = false
	return g.screen.show(render.Frame{Rows: rows, Area: g.area, Mouse: view.MouseMode}, resized)
}

// View gives Bubble Tea nothing to draw.
func (g *guard) View() tea.View { return tea.View{} }

// A RowModel is a model that has its view in rows already. Rows that it keeps
// from one view to the next then cost nothing to draw.
type RowModel interface {
	tea.Model
	// ViewRows returns a view with no Content, and the rows that stand for that.
	// The model must not change the slice afterwards.
	ViewRows() (tea.View, []string)
}

func viewOf(model tea.Model) (tea.View, []string) {
	inRows, hasRows := model.(RowModel)
	if hasRows {
		return inRows.ViewRows()
	}
	view := model.View()
	return view, strings.Split(view.Content, "\n")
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
		batch, isBatch := msg.(tea.BatchMsg)
		if isBatch {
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
	value := recover()
	if value != nil {
		g.fail(fault.PanicReport(value))
	}
}

func (g *guard) fail(report string) {
	g.panicked.CompareAndSwap(nil, &report)
	g.stop(ErrPanic)
}
