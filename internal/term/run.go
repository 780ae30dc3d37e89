package term

import (
	"context"
	"errors"
	"io"
	"sync"

	tea "charm.land/bubbletea/v2"
)

// errQuit ends a run whose model has quit.
var errQuit = errors.New("the model quit")

// Run runs a Bubble Tea program on the full screen, and returns its last model. The model is told
// the window's size before its first View.
//
// The error is nil if the model quit, and otherwise io.EOF at the end of input,
// ErrIdle, ErrPanic or the cause of ctx. In every case the terminal is left as
// it was found, and input after the key that quit is kept for the next reader.
// Each Update is work that the client need not wait for, as in Await.
func (c *Console) Run(ctx context.Context, model tea.Model) (tea.Model, error) {
	release := c.takeOver()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer c.writeUntil(ctx)()

	select {
	case <-c.resized: // the size below is the latest
	default:
	}
	g := &guard{console: c, model: model, area: c.window.Load().area(), ctx: ctx, stop: stop}
	g.taken, g.updated = make(chan struct{}, 1), make(chan tea.Cmd)
	g.updateJob = g.update
	g.screen = newScreen(c, g.fail)
	restore := sync.OnceFunc(func() {
		g.screen.close()
		release()
	})
	defer restore()
	g.lookout = c.newLookout(ctx, func() {
		stop(io.EOF)
		restore()
	})
	defer g.lookout.dismiss()

	program := tea.NewProgram(g,
		tea.WithInput(nil),
		tea.WithOutput(g.screen),
		tea.WithoutRenderer(),
		tea.WithFPS(1), // its ticker runs even so
		tea.WithFilter(g.filter),
		tea.WithoutSignalHandler(),
		tea.WithEnvironment([]string{}),
		tea.WithColorProfile(c.traits.Profile),
	)
	g.alarm.ring = func() { program.Send(AlarmMsg{}) }
	defer g.alarm.stop()
	also := alerts{resized: c.resized}
	listener, listens := model.(NewsModel)
	if listens {
		also.news = listener.News()
	}
	ended, fed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(fed)
		defer program.Send(tea.QuitMsg{})
		defer g.rescue()
		stop(g.feed(program, also, ended))
	}()
	_, err := program.Run()
	close(ended)
	if errors.Is(err, tea.ErrProgramPanic) { // in a goroutine that the guard cannot reach
		g.fail(err.Error())
	}
	stop(errQuit)
	<-fed
	restore()
	return g.model, g.outcome()
}

// Typing reports, to a model's Update, that another key is certain to follow at
// once, so that a paste need not be drawn a letter at a time.
func (c *Console) Typing() bool { return c.typing }

// feed hands the program one event at a time, until it is time to stop.
func (g *guard) feed(program *tea.Program, also alerts, ended <-chan struct{}) error {
	for {
		e, err := g.console.in.next(g.ctx, also)
		if err != nil {
			return err
		}
		program.Send(e)
		select {
		case <-g.taken:
		case <-ended:
			return errQuit
		}
	}
}

// outcome is the error of a run that has ended.
func (g *guard) outcome() error {
	report := g.panicked.Load()
	if report != nil {
		g.console.client.Panicked(*report)
		return ErrPanic
	}
	cause := context.Cause(g.ctx)
	if errors.Is(cause, errQuit) {
		return nil
	}
	return cause
}
