package client

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"example.org/gridmatch/internal/term"
)

// A terminal is an emulator that notes each way in which it has been changed.
type terminal struct {
	*vt.Emulator
	changed map[string]bool
	held    string // output that is not shown yet
}

// emulated returns the size to emulate for the size that the server is told,
// which a test may make absurd.
func emulated(width, height int) (int, int) {
	return min(cmp.Or(width, 80), 300), min(cmp.Or(height, 24), 100)
}

func newTerminal(o options, send func(string) error) *terminal {
	t := &terminal{Emulator: vt.NewEmulator(emulated(o.width, o.height)), changed: map[string]bool{}}
	t.SetScrollbackSize(1)
	t.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.noteMode(mode, true) },
		DisableMode: func(mode ansi.Mode) { t.noteMode(mode, false) },
		Title:       func(title string) { t.note("title", title != "") },
	})
	if o.oneScreen {
		t.ignore(ansi.ModeAltScreenSaveCursor)
	}
	t.watch("margins", 'r')
	t.watch("cursor shape", ansi.Command(0, ' ', 'q'))

	// The emulator blocks until its replies are read, and sending may block too.
	replies := make(chan string, 64)
	go func() {
		defer close(replies)
		buffer := make([]byte, 256)
		for n, err := t.Read(buffer); err == nil; n, err = t.Read(buffer) {
			replies <- string(buffer[:n])
		}
	}()
	go func() {
		for reply := range replies {
			_ = send(reply) // the session may have ended
		}
	}()
	return t
}

// directionMarks take no cell on a real terminal. The emulator would give each one.
var directionMarks = strings.NewReplacer("\u200e", "", "\u200f", "", "\u2068", "", "\u2069", "")

// Write adds synchronised output, which the emulator lacks: a frame that comes
// in parts is shown only when it is whole.
func (t *terminal) Write(p []byte) (int, error) {
	t.held += string(p)
	ready := len(t.held)
	hold := strings.LastIndex(t.held, ansi.SetModeSynchronizedOutput)
	if hold > strings.LastIndex(t.held, ansi.ResetModeSynchronizedOutput) {
		ready = hold
	}
	_, err := t.WriteString(directionMarks.Replace(t.held[:ready]))
	t.held = t.held[ready:]
	return len(p), err
}

// close ends the replies. The emulator's own Close races with its Read.
func (t *terminal) close() { _ = t.InputPipe().(io.Closer).Close() }

func (t *terminal) ignore(mode ansi.DECMode) {
	for _, final := range []byte("hl") {
		t.RegisterCsiHandler(ansi.Command('?', 0, final), func(params ansi.Params) bool {
			first, _, _ := params.Param(0, 0)
			return first == mode.Mode()
		})
	}
}

// watch notes a setting that its sequence puts back when given no parameter.
func (t *terminal) watch(setting string, command int) {
	t.RegisterCsiHandler(command, func(params ansi.Params) bool {
		first, _, _ := params.Param(0, 0)
		t.note(setting, first != 0)
		return false // and the emulator acts on it
	})
}

func (t *terminal) noteMode(mode ansi.Mode, on bool) {
	name := fmt.Sprint(mode.Mode())
	_, private := mode.(ansi.DECMode)
	if private {
		name = "?" + name
	}
	usuallyOn := mode == ansi.ModeAutoWrap || mode == ansi.ModeTextCursorEnable
	t.note(name, on != usuallyOn)
}

func (t *terminal) note(setting string, changed bool) {
	if changed {
		t.changed[setting] = true
	} else {
		delete(t.changed, setting)
	}
}

// Screen returns the text on the screen, with nothing blank at the end of a row
// or after the last. With no pty it is the whole transcript.
func (s *Session) Screen() string {
	if s.terminal == nil {
		return s.Transcript()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	rows := strings.Split(s.terminal.String(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// Frame is Screen without the margins that centre a full screen in a large window.
func (s *Session) Frame() string {
	rows := strings.Split(s.Screen(), "\n")
	s.mu.Lock()
	left := max(0, s.terminal.Width()-term.MaxWidth) / 2
	top := max(0, s.terminal.Height()-term.MaxHeight) / 2
	s.mu.Unlock()
	rows = rows[min(top, len(rows)):]
	for i, row := range rows {
		rows[i] = strings.TrimPrefix(row, strings.Repeat(" ", left))
	}
	return strings.Join(rows, "\n")
}

// Styled returns the screen with the escape sequences that colour it.
func (s *Session) Styled() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terminal.Render()
}

// Cell returns what is at a place on the screen, with its style.
func (s *Session) Cell(x, y int) uv.Cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *cmp.Or(s.terminal.CellAt(x, y), &uv.EmptyCell)
}

// Find waits for text, and returns where on the screen it starts.
func (s *Session) Find(text string) (x, y int) {
	s.t.Helper()
	s.Until(fmt.Sprintf("%q", text), func() bool {
		before, _, found := strings.Cut(s.Screen(), text)
		x, y = ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:]), strings.Count(before, "\n")
		return found
	})
	return x, y
}

// Cursor returns where the cursor is.
func (s *Session) Cursor() (x, y int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.terminal.CursorPosition()
	return at.X, at.Y
}

// Modes lists how the terminal differs from a fresh one: modes by number, such
// as "?1049" for the second screen and "?25" for a hidden cursor, and "margins",
// "title" or "cursor shape". It must be empty once a session has ended.
func (s *Session) Modes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.terminal.changed))
}
