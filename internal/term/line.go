package term

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.org/gridmatch/internal/fault"
)

// MaxLine is the most bytes that a line of input may hold.
const MaxLine = 1024

// ErrLineTooLong refuses a line of more than MaxLine bytes.
var ErrLineTooLong = errors.New("that line is longer than 1,024 bytes")

// A Prompt asks for a line.
type Prompt struct {
	Text   string
	Secret bool // do not echo
	// Quiet writes nothing at all to a pipe, for a reader that is a program.
	Quiet bool
	// Complete, if set, returns the whole line as it should be after Tab.
	Complete func(line string) string
}

// ReadLine writes the prompt and returns the next line, without its ending. It
// leaves the output at the start of a line. It writes no escape sequences, except
// to erase text that has wrapped on to another row.
//
// Its errors are ErrLineTooLong, after which reading may go on; io.EOF, also for
// Ctrl+C and for Ctrl+D on an empty line; ErrIdle; and the cause of ctx. A line
// that ctx cuts short is taken up again by the next call with the same prompt.
func (c *Console) ReadLine(ctx context.Context, prompt Prompt) (string, error) {
	defer c.writeUntil(ctx)()
	if c.IsTerminal() {
		defer c.takeOver()()
		return c.editLine(ctx, prompt)
	}
	if _, err := io.WriteString(c, prompt.Text); err != nil {
		return "", io.EOF // nobody is listening
	}
	if !prompt.Quiet {
		defer c.print("\n")
	}
	for {
		line, err := c.in.line(ctx)
		if !errors.Is(err, errWarn) {
			return line, err
		}
		if !prompt.Quiet {
			c.print("\n" + c.idleWarning() + prompt.Text)
		}
	}
}

// print writes text whose loss the next read or write will report.
func (c *Console) print(text string) { _, _ = io.WriteString(c, text) }

func (c *Console) idleWarning() string {
	seconds := max(1, c.in.idle.notice.Round(time.Second)/time.Second)
	return fmt.Sprintf("Are you still there? With no input, this session ends in %d s.\n", seconds)
}

// errWarn interrupts a piped line for the idle warning.
var errWarn = errors.New("idle warning")

// line returns the next line of a pipe.
func (in *input) line(ctx context.Context) (string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for {
		if err := in.ready(ctx); err != nil {
			return "", err
		}
		if in.afterCR && string(in.pending) == "\r" {
			// This is an empty line, unless it is the middle of a CR CR LF.
			why, err := in.fill(ctx, escPatience)
			if err == nil && why == gotInput {
				continue
			}
		}
		end := bytes.IndexAny(in.pending, "\r\n")
		switch {
		case in.tooLong && end >= 0:
			in.take(end+1, 1)
			in.tooLong = false
			continue
		case in.tooLong:
			in.take(len(in.pending), 0)
		case end > MaxLine, end < 0 && len(in.pending) > MaxLine:
			in.tooLong = true
			return "", ErrLineTooLong
		case end >= 0:
			line, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(in.pending[:end])) // neither can fail
			in.take(end+1, 1)
			in.idle.touch()
			return line, nil
		}
		switch why, err := in.fill(ctx, 0); {
		case errors.Is(err, io.EOF) && len(in.pending) > 0:
			in.pending = append(in.pending, '\n')
		case err != nil:
			return "", err
		case why == idleWarning:
			return "", errWarn
		}
	}
}

// waitKey waits for any key on a terminal. On a pipe it waits for a line, and
// leaves one that is not empty for ReadLine.
func (c *Console) waitKey(ctx context.Context) error {
	if !c.IsTerminal() {
		return c.waitLine(ctx)
	}
	for {
		e, err := c.in.next(ctx)
		if err != nil {
			return err
		}
		c.in.accept(e)
		switch e.msg.(type) {
		case tea.KeyPressMsg:
			return nil
		case IdleWarningMsg:
			c.print(c.idleWarning())
		}
	}
}

func (c *Console) waitLine(ctx context.Context) error {
	for {
		switch line, err := c.in.line(ctx); {
		case errors.Is(err, errWarn):
			c.print(c.idleWarning())
		case errors.Is(err, ErrLineTooLong):
			c.in.tooLong = false // so that ReadLine reports it
			return nil
		case line != "":
			ending := "\n"
			if c.in.afterCR { // an LF may yet follow
				ending = "\r"
			}
			c.in.pending = append([]byte(line+ending), c.in.pending...)
			return nil
		default:
			return err
		}
	}
}

// ErrInterrupted is the cause of a context that the user ended.
var ErrInterrupted = errors.New("interrupted")

// Interrupted returns a context for output that streams until the user has had
// enough. It ends at a key or a piped line, but not at the end of a pipe.
// Call stop before reading from the Console again.
func (c *Console) Interrupted(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	release, done := c.takeOver(), make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			value := recover()
			if value != nil {
				c.client.Panicked(fault.PanicReport(value))
				cancel(ErrPanic)
			}
		}()
		switch err := c.waitKey(ctx); {
		case err == nil:
			cancel(ErrInterrupted)
		case !errors.Is(err, io.EOF) || c.IsTerminal():
			cancel(err)
		}
	}()
	return ctx, func() {
		cancel(nil)
		<-done
		release()
	}
}
