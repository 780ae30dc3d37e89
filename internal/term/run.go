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

	g := &guard{console: c, model: model, ctx: ctx, stop: stop}
	g.job, g.done, g.alarm.ring = g.serve, make(chan struct{}), g.poke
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

	g.program = tea.NewProgram(g,
		tea.WithInput(nil),
		tea.WithOutput(g.screen),
		tea.WithoutRenderer(),
		tea.WithFPS(1), // its ticker runs even so
		tea.WithFilter(g.filter),
		tea.WithoutSignalHandler(),
		tea.WithEnvironment([]string{}),
		tea.WithColorProfile(c.traits.Profile),
	)
	listener, listens := model.(NewsModel)
	if listens {
		listener.OnNews(g.tellNews)
	}
	c.in.listener.Store(&g.alarm.ring)
	defer c.in.listener.Store(nil)
	context.AfterFunc(ctx, g.poke)
	g.poke()
	_, err := g.program.Run()
	if errors.Is(err, tea.ErrProgramPanic) { // in a goroutine that the guard cannot reach
		g.fail(err.Error())
	}
	stop(errQuit)
	<-g.done
	restore()
	return g.model, g.outcome()
}

// Typing reports, to a model's Update, that another key is certain to follow at
// once, so that a paste need not be drawn a letter at a time.
func (c *Console) Typing() bool { return c.typing }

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
