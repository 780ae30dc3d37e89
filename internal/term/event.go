package term

import (
	"context"
	"errors"
	"io"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term/keys"
)

const (
	esc   = 0x1b
	ctrlC = 0x03
	ctrlD = 0x04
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
	drops  int  // how often input had been dropped when it was found
}

// resize says that the window has changed.
type resize struct{}

// next waits for a key, a mouse event, an alert or the idle warning.
func (in *input) next(ctx context.Context, also alerts) (event, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	// Alt and a key arrive together. Esc and then a key do not.
	together := true
	for {
		if err := in.ready(ctx); err != nil {
			return event{}, err
		}
		select {
		case <-also.news: // a long paste must not hold it up
			return in.event(NewsMsg{}, 0), nil
		default:
		}
		n := keys.Length(in.pending)
		if n > 0 {
			alt := together && n == 1 && len(in.pending) == 2 && in.pending[0] == esc && in.pending[1] >= ' '
			if alt {
				n = 2
			}
			msg := keys.Decode(in.pending[:n])
			if msg != nil {
				return in.event(msg, n), nil
			}
			in.take(n, 0)
			continue
		}
		if len(in.pending) > keys.Longest {
			rest := keys.Stub(in.pending)
			in.take(len(in.pending), 0)
			in.pending = rest
			continue
		}

		together = len(in.pending) == 0
		why, err := in.fill(ctx, in.patience(), also)
		if errors.Is(err, io.EOF) && len(in.pending) > 0 {
			why, err = timedOut, nil
		}
		switch {
		case err != nil:
			return event{}, err
		case why == idleWarning:
			return in.event(IdleWarningMsg{in.idle.notice}, 0), nil
		case why == windowChanged:
			return in.event(resize{}, 0), nil
		case why == gotNews:
			return in.event(NewsMsg{}, 0), nil
		case why == gotInput:
			in.rejoin()
		case in.loneEsc():
			in.escAt = time.Now()
			return in.event(tea.KeyPressMsg{Code: tea.KeyEscape}, 1), nil
		case len(in.pending) > 0 && in.pending[0] >= utf8.RuneSelf: // the rest of a character never came
			return in.event(keys.Decode(in.pending), len(in.pending)), nil
		default:
			in.take(len(in.pending), 0)
		}
	}
}

// event returns the event for the first n pending bytes.
func (in *input) event(msg tea.Msg, n int) event {
	rest := in.pending[n:]
	return event{msg: msg, length: n, more: n > 0 && len(rest) > 0 && wholeKey(rest[0]), drops: in.drops}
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
	b := in.pending
	if late && (b[0] == '[' || b[0] == ']' || b[0] == 'O' && len(b) == 2) {
		in.pending = append([]byte{esc}, b...)
	}
}

// accept uses up an event, unless input has been dropped since it was found.
// Only what a person does puts off the idle limit.
func (in *input) accept(e event) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if e.length > 0 && e.drops != in.drops {
		return false
	}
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
	return true
}
