package term

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// The largest layout. The renderer spends about 220 bytes on each cell, so a
// larger window is drawn as one of this size, in its top left corner.
const (
	MaxWidth  = 104
	MaxHeight = 38
)

// A window is the terminal's real size.
type window struct{ width, height int }

// Resize records the terminal's size, and has the screen drawn afresh. It never
// blocks, and is safe to call from any goroutine. A size of 0 is unknown, and
// counts as 80x24.
func (c *Console) Resize(width, height int) {
	if width <= 0 {
		width = 80
	}
	if height <= 0 {
		height = 24
	}
	c.window.Store(&window{width, height})
	select {
	case c.resized <- struct{}{}:
	default:
	}
}

// size returns the part of the window that a model may draw in.
func (c *Console) size() tea.WindowSizeMsg {
	w := c.window.Load()
	return tea.WindowSizeMsg{Width: min(w.width, MaxWidth), Height: min(w.height, MaxHeight)}
}

const (
	// repaint starts the renderer's first frame, and the first after a resize.
	repaint      = ansi.CursorHomePosition + ansi.EraseEntireScreen
	enter        = ansi.SetModeAltScreenSaveCursor
	leave        = ansi.ResetModeAltScreenSaveCursor
	resetMargins = "\x1b[r"
)

// A screen carries the renderer's frames to the terminal, one write each, and
// makes up for what the renderer does not know.
type screen struct {
	console *Console
	early   atomic.Bool // open has drawn, and the renderer has not
	current atomic.Bool // and neither the view nor the window has changed since
}

// open shows the first view at once, where the renderer would wait for a tick.
func (s *screen) open(view tea.View, size tea.WindowSizeMsg) {
	if !view.AltScreen {
		return
	}
	lines := strings.Split(view.Content, "\n")
	lines = lines[:min(len(lines), size.Height)]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, size.Width, "")
	}
	var frame bytes.Buffer
	converter := colorprofile.Writer{Forward: &frame, Profile: rendererProfile(s.console.traits.Profile)}
	fmt.Fprint(&converter, enter+ansi.HideCursor+repaint+strings.Join(lines, "\r\n"))
	s.early.Store(true)
	s.current.Store(true)
	_, _ = s.console.Write(frame.Bytes()) // the renderer will meet the same failure
}

// close undoes open, if the renderer never came to.
func (s *screen) close() {
	if s.early.Load() {
		_, _ = s.Write([]byte(leave + ansi.ShowCursor)) // there is nobody to tell
	}
}

func (s *screen) Write(frame []byte) (int, error) {
	c, out := s.console, frame
	// The renderer scrolls by feeding lines at what it takes for the bottom. In
	// a taller window a margin makes that true. A resize clears the margin.
	if bytes.Contains(out, []byte(repaint)) {
		margins := resetMargins
		if c.window.Load().height > MaxHeight {
			margins = ansi.SetTopBottomMargins(1, MaxHeight)
		}
		out = bytes.Replace(out, []byte(repaint), []byte(repaint+margins), 1)
	}
	if bytes.Contains(out, []byte(enter)) && s.early.Swap(false) {
		out = bytes.Replace(out, []byte(enter), nil, 1)
		if s.current.Load() { // erasing first would flicker
			out = bytes.Replace(out, []byte(repaint), []byte(ansi.CursorHomePosition), 1)
		}
	}
	// A terminal with no second screen would keep the last frame, and any secret in it.
	if bytes.Contains(out, []byte(leave)) {
		out = bytes.Replace(out, []byte(leave), []byte(resetMargins+ansi.CursorHomePosition+ansi.EraseScreenBelow+leave), 1)
	}
	to := c.client.Out
	if runtime.GOOS != "windows" { // elsewhere the renderer counts on LF becoming CRLF
		to = c
	}
	if _, err := to.Write(out); err != nil {
		return 0, err
	}
	return len(frame), nil
}

// rendererName returns the TERM that the renderer is told. It paints a run of
// coloured spaces by erasing, and GNU screen erases to its own background. For a
// name that it does not know, it writes the spaces.
func rendererName(name string) string {
	if strings.HasPrefix(name, "screen") {
		return "ansi"
	}
	return name
}

// rendererProfile returns the colours that the renderer is told of. No model
// uses more than 256, and converting each to itself takes a lock that all
// sessions share.
func rendererProfile(p colorprofile.Profile) colorprofile.Profile {
	if p == colorprofile.ANSI256 {
		return colorprofile.TrueColor
	}
	return p
}
