package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// A pipe is a Console with a client at the other end, for a synctest bubble.
type pipe struct {
	*Console
	keys *io.PipeWriter

	mu     sync.Mutex
	writes []string
	stall  chan struct{} // if set, writes wait until it is closed
}

func connect(t *testing.T, client Client) *pipe {
	in, keys := io.Pipe()
	p := &pipe{keys: keys}
	client.In, client.Out = in, recorder{p}
	p.Console = New(t.Context(), client)
	t.Cleanup(func() {
		p.Close()
		in.Close()
	})
	return p
}

var xterm256 = Client{Terminal: true, Env: []string{"TERM=xterm-256color"}}

type recorder struct{ *pipe }

func (r recorder) Write(b []byte) (int, error) {
	r.mu.Lock()
	stall := r.stall
	r.mu.Unlock()
	if stall != nil {
		<-stall
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writes = append(r.writes, string(b))
	return len(b), nil
}

// stopReading blocks every write until resume is called.
func (p *pipe) stopReading() (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	stall := make(chan struct{})
	p.stall = stall
	return sync.OnceFunc(func() { close(stall) })
}

// written returns the writes since it was last called.
func (p *pipe) written() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	writes := p.writes
	p.writes = nil
	return writes
}

func (p *pipe) output() string { return strings.Join(p.written(), "") }

func (p *pipe) send(text string) { _, _ = io.WriteString(p.keys, text) }

// play sends packets in the background with gap after each, then ends the input.
func (p *pipe) play(gap time.Duration, packets ...string) {
	go func() {
		defer p.keys.Close()
		for _, packet := range packets {
			p.send(packet)
			time.Sleep(gap)
		}
	}()
}

// events describes every event up to the end of input.
func (c *Console) events() string {
	var names []string
	for {
		e, err := c.in.next(context.Background())
		if err != nil {
			return strings.Join(names, " ")
		}
		c.in.accept(e)
		switch msg := e.msg.(type) {
		case tea.MouseClickMsg:
			names = append(names, fmt.Sprintf("click%d,%d", msg.X, msg.Y))
		default:
			names = append(names, fmt.Sprint(msg))
		}
	}
}

// lines describes every line up to the end of input.
func (c *Console) lines(prompt Prompt) (lines []string) {
	for {
		switch line, err := c.ReadLine(context.Background(), prompt); {
		case err == nil:
			lines = append(lines, line)
		case errors.Is(err, ErrLineTooLong):
			lines = append(lines, "(too long)")
		default:
			return lines
		}
	}
}

// reading returns a Console whose whole input is in.
func reading(in io.Reader, out io.Writer, terminal bool) *Console {
	return New(context.Background(), Client{In: in, Out: out, Terminal: terminal})
}
