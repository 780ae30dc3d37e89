package term

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// escPatience is how long Esc waits in case it starts a sequence.
	escPatience = 60 * time.Millisecond
	// sequencePatience is how long any other part of a sequence waits for the rest.
	sequencePatience = time.Second
)

// An event is a message and the pending bytes that it stands for. They stay
// pending until it is accepted, so a reader that stops early loses nothing.
type event struct {
	msg    tea.Msg
	length int
	more   bool // another key is pending behind it
}

// resize says that the window has changed.
type resize struct{}

// next waits for a key, a mouse event, a resize or the idle warning.
func (in *input) next(ctx context.Context, resized <-chan struct{}) (event, error) {
	// Alt and a key arrive together. Esc and then a key do not.
	together := true
	for {
		if err := in.ready(ctx); err != nil {
			return event{}, err
		}
		if n := sequenceLength(in.pending); n > 0 {
			alt := together && n == 1 && len(in.pending) == 2 && in.pending[0] == esc && in.pending[1] >= ' '
			if alt {
				n = 2
			}
			if msg := decode(in.pending[:n]); msg != nil {
				return event{msg, n, n < len(in.pending) && wholeKey(in.pending[n])}, nil
			}
			in.take(n, 0)
			continue
		}
		if n := len(in.pending); n > longestSequence {
			rest := stub(in.pending)
			in.take(n, 0)
			in.pending = rest
			continue
		}

		together = len(in.pending) == 0
		why, err := in.fill(ctx, in.patience(), resized)
		if errors.Is(err, io.EOF) && len(in.pending) > 0 {
			why, err = timedOut, nil
		}
		switch {
		case err != nil:
			return event{}, err
		case why == idleWarning:
			return event{msg: IdleWarningMsg{in.idle.notice}}, nil
		case why == windowChanged:
			return event{msg: resize{}}, nil
		case why == gotInput:
			in.rejoin()
		case in.loneEsc():
			in.escAt = time.Now()
			return event{msg: tea.KeyPressMsg{Code: tea.KeyEscape}, length: 1}, nil
		default:
			in.take(len(in.pending), 0)
		}
	}
}

// wholeKey reports whether a byte is certain to be a key, whatever follows it.
func wholeKey(b byte) bool { return b >= ' ' && b <= '~' || b == '\r' || b == '\t' }

func (in *input) loneEsc() bool { return len(in.pending) == 1 && in.pending[0] == esc }

// patience is how long to wait for the rest of what is pending.
func (in *input) patience() time.Duration {
	switch {
	case len(in.pending) == 0:
		return 0
	case in.loneEsc():
		return escPatience
	}
	return sequencePatience
}

// rejoin puts back the Esc of a sequence whose rest was held up for longer than
// escPatience, so that the rest is not typed as text.
func (in *input) rejoin() {
	late := time.Since(in.escAt) < sequencePatience
	in.escAt = time.Time{}
	if b := in.pending; late && (b[0] == '[' || b[0] == ']' || b[0] == 'O' && len(b) == 2) {
		in.pending = append([]byte{esc}, b...)
	}
}

// accept uses up an event. Only what a person does puts off the idle limit.
func (in *input) accept(e event) {
	lines := 0
	switch msg := e.msg.(type) {
	case tea.KeyPressMsg:
		if msg.Code == tea.KeyEnter {
			lines = 1
		}
		in.idle.touch()
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		in.idle.touch()
	}
	in.take(e.length, lines)
}
