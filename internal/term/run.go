package term

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// framesPerSecond caps the frame rate. A key after a pause is drawn at once.
	// The renderer then ticks at this rate for half a second, which at its usual
	// 60 costs a third of all that a key does.
	framesPerSecond = 25
	// lastFramePatience is how long a client has to take the last frame.
	lastFramePatience = 2 * time.Second
)

// errQuit ends a run whose model has quit.
var errQuit = errors.New("the model quit")

// Run runs a Bubble Tea program, and returns its last model. The model is told
// the window's size before its first View.
//
// The error is nil if the model quit, and otherwise io.EOF at the end of input,
// ErrIdle, ErrPanic or the cause of ctx. In every case the terminal is left as
// it was found, and input after the key that quit is kept for the next reader.
func (c *Console) Run(ctx context.Context, model tea.Model) (tea.Model, error) {
	defer c.takeOver()()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	select {
	case <-c.resized: // the size below is the latest
	default:
	}
	g := &guard{console: c, screen: &screen{console: c}, model: model, size: c.size(), ctx: ctx, stop: stop, taken: make(chan struct{}, 1)}
	program := tea.NewProgram(g,
		tea.WithInput(nil),
		tea.WithOutput(g.screen),
		tea.WithFilter(g.filter),
		tea.WithoutSignalHandler(),
		tea.WithEnvironment([]string{"TERM=" + rendererName(lookup(c.client.Env, "TERM"))}),
		tea.WithColorProfile(rendererProfile(c.traits.Profile)),
		tea.WithWindowSize(g.size.Width, g.size.Height),
		tea.WithFPS(framesPerSecond),
	)

	ended, fed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(fed)
		defer program.Send(tea.QuitMsg{})
		defer g.rescue()
		stop(g.feed(program, ended))
	}()
	defer context.AfterFunc(ctx, func() { c.hangUpIfStuck(ended) })()
	_, err := program.Run()
	g.screen.close()
	close(ended)
	if errors.Is(err, tea.ErrProgramPanic) { // in a goroutine that the guard cannot reach
		g.fail(err.Error())
	}
	stop(errQuit)
	<-fed

	if report := g.panicked.Load(); report != nil {
		c.client.Panicked(*report)
		return g.model, ErrPanic
	}
	if cause := context.Cause(ctx); !errors.Is(cause, errQuit) {
		return g.model, cause
	}
	return g.model, nil
}

// Typing reports, to a model's Update, that another key is certain to follow at
// once, so that a paste need not be drawn a letter at a time.
func (c *Console) Typing() bool { return c.typing }

// feed hands the program one event at a time, until it is time to stop.
func (g *guard) feed(program *tea.Program, ended <-chan struct{}) error {
	in := g.console.in
	for {
		e, err := in.next(g.ctx, g.console.resized)
		if err != nil {
			return err
		}
		program.Send(e)
		select {
		case <-g.taken:
		case <-ended:
			if len(g.taken) == 0 {
				return errQuit
			}
		}
		in.accept(e)
	}
}

// hangUpIfStuck frees a program that must end but is blocked in a write.
func (c *Console) hangUpIfStuck(ended <-chan struct{}) {
	for c.client.Hangup != nil {
		select {
		case <-ended:
			return
		case <-time.After(lastFramePatience):
		}
		if !c.writing.TryLock() {
			c.client.Hangup()
			return
		}
		c.writing.Unlock()
	}
}
