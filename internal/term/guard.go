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
// hands each view to our own renderer. The program runs the model's commands.
type guard struct {
	console *Console
	screen  *screen
	lookout *lookout
	alarm   alarm
	program *tea.Program
	model   tea.Model
	turns

	area    render.Area
	resized bool // since the last view

	ctx  context.Context
	stop context.CancelCauseFunc

	panicked atomic.Pointer[string]
}

// Bubble Tea does not export the type of this message.
var clipboardMsg = reflect.TypeOf(tea.SetClipboard("")())

// filter sees each message before Bubble Tea acts on it.
func (g *guard) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg.(type) {
	case tea.InterruptMsg:
		return tea.QuitMsg{}
	case tea.SuspendMsg: // would stop the whole process
		return nil
	case tea.WindowSizeMsg, tea.EnvMsg, tea.ColorProfileMsg: // Bubble Tea's own, which come late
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

// copy puts text on the clipboard. The oldest terminals would print the sequence.
func (g *guard) copy(text string) {
	if g.console.kind > monochrome && lookup(g.console.client.Env, "TERM") != "linux" {
		_, _ = io.WriteString(g.screen, ansi.SetSystemClipboard(text)) // it cannot fail
	}
}

func (g *guard) Init() tea.Cmd { return nil }

func (g *guard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	wanted, isCommand := msg.(commandMsg)
	if !isCommand {
		g.post(msg)
	}
	return g, tea.Cmd(wanted)
}

// give updates the model and draws it, and reports whether the caller must send the frame.
func (g *guard) give(msg tea.Msg) (mustSend bool) {
	g.lookout.begin()
	defer g.lookout.end()
	defer g.rescue()
	if !g.begun {
		g.begun = true
		g.run(g.model.Init())
	}
	model, wanted := g.model.Update(msg)
	g.model = model
	g.alarm.follow(model)
	g.run(wanted)
	return g.draw()
}

// draw gives the screen the model's view, and reports whether the caller must send it.
func (g *guard) draw() bool {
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

// run has the program run a command. tea.Quit takes effect here and now: as a
// command it would race with the keys typed after it.
func (g *guard) run(cmd tea.Cmd) {
	switch {
	case cmd == nil:
	case reflect.ValueOf(cmd).Pointer() == reflect.ValueOf(tea.Quit).Pointer():
		g.stop(errQuit)
	default:
		g.program.Send(commandMsg(g.rescued(cmd)))
	}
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
