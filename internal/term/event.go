package term

import (
	"bytes"
	"context"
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
}

// next waits for a key, a mouse event or the idle warning.
func (in *input) next(ctx context.Context) (event, error) {
	for ctx.Err() == nil {
		e, again, err := in.poll()
		if e.msg != nil || err != nil && ctx.Err() == nil {
			return e, err
		}
		in.wait(ctx, after(again))
	}
	return event{}, context.Cause(ctx)
}

// poll is next, without the wait. If there is no event, it is worth asking again
// after a wake, or after again unless that is 0.
func (in *input) poll() (e event, again time.Duration, err error) {
	in.start()
	in.mu.Lock()
	defer in.mu.Unlock()
	for !in.abandoned {
		if pause := in.owed(); pause > 0 {
			return event{}, pause, nil
		}
		e = in.decode()
		if e.msg != nil {
			return e, 0, nil
		}
		begun := len(in.pending) > 0
		if in.collect() {
			in.partAt, in.split = time.Time{}, begun
			in.rejoin()
			continue
		}
		if in.ended && !begun {
			break
		}
		warn, err := in.idle.check()
		switch {
		case err != nil:
			return event{}, 0, err
		case warn:
			return event{msg: IdleWarningMsg{in.idle.notice}}, 0, nil
		case !begun:
			return event{}, 0, nil
		}
		e, again = in.giveUpOnPart()
		if e.msg != nil || again > 0 {
			return e, again, nil
		}
	}
	return event{}, 0, io.EOF
}

// decode returns the first whole event that is pending, if there is one. It drops
// what stands for none.
func (in *input) decode() event {
	for {
		if in.afterCR {
			in.take(restOfLineEnd(in.pending), 0)
		}
		n := keys.Length(in.pending)
		if n == 0 && len(in.pending) <= keys.Longest {
			return event{}
		}
		if n == 0 {
			rest := keys.Stub(in.pending)
			in.take(len(in.pending), 0)
			in.pending = rest
			continue
		}
		// Alt and a key arrive together. Esc and then a key do not.
		if !in.split && n == 1 && len(in.pending) == 2 && in.pending[0] == esc && in.pending[1] >= ' ' {
			n = 2
		}
		msg := keys.Decode(in.pending[:n])
		if msg != nil {
			return in.event(msg, n)
		}
		in.take(n, 0)
	}
}

// giveUpOnPart deals with the start of a key whose rest has not come, or says how
// much longer to wait for it.
func (in *input) giveUpOnPart() (event, time.Duration) {
	if in.partAt.IsZero() {
		in.partAt = time.Now()
	}
	loneEsc, patience := len(in.pending) == 1 && in.pending[0] == esc, sequencePatience
	if loneEsc {
		patience = escPatience
	}
	left := patience - time.Since(in.partAt)
	switch {
	case left > 0 && !in.ended:
		return event{}, left
	case loneEsc:
		in.escAt = time.Now()
		return in.event(tea.KeyPressMsg{Code: tea.KeyEscape}, 1), 0
	case in.pending[0] >= utf8.RuneSelf:
		return in.event(keys.Decode(in.pending), len(in.pending)), 0
	}
	in.take(len(in.pending), 0)
	return event{}, 0
}

// event returns the event for the first n pending bytes.
func (in *input) event(msg tea.Msg, n int) event {
	rest := bytes.TrimPrefix(in.pending[n:], []byte("\n")) // which may only be the rest of a line end
	return event{msg: msg, length: n, more: n > 0 && len(rest) > 0 && wholeKey(rest[0])}
}

// wholeKey reports whether a byte is certain to be a key, whatever follows it.
func wholeKey(b byte) bool { return b >= ' ' && b <= '~' || b == '\r' || b == '\t' }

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

// accept uses up an event. Only what a person does puts off the idle limit.
func (in *input) accept(e event) {
	in.mu.Lock()
	defer in.mu.Unlock()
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
