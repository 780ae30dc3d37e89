package term

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term/render"
)

// The largest layout. In a larger window it is drawn in the middle.
const (
	MaxWidth  = 104
	MaxHeight = 38
)

// longestSide is more than any real window has. A client that claims more has
// made its size up, and might not show the middle of it.
const longestSide = 1000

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
	c.resized.Store(true)
	c.in.wake()
}

// area returns the part of the window that a model may draw in.
func (w window) area() render.Area {
	a := render.Area{Width: min(w.width, MaxWidth), Height: min(w.height, MaxHeight)}
	if max(w.width, w.height) <= longestSide {
		a.Left = (w.width - a.Width) / 2
		a.Top = (w.height - a.Height) / 2
	}
	return a
}

// within gives a mouse event its place in the area. It returns nil for one above
// or to the left of it, and any other message as it is.
func within(area render.Area, msg tea.Msg) tea.Msg {
	event, isMouse := msg.(tea.MouseMsg)
	if !isMouse {
		return msg
	}
	mouse := event.Mouse()
	mouse.X -= area.Left
	mouse.Y -= area.Top
	_, isWheel := msg.(tea.MouseWheelMsg)
	switch {
	case isWheel: // it scrolls wherever the pointer is
		mouse.X, mouse.Y = max(mouse.X, 0), max(mouse.Y, 0)
		return tea.MouseWheelMsg(mouse)
	case mouse.X < 0 || mouse.Y < 0:
		return nil
	}
	return tea.MouseClickMsg(mouse)
}

// notify wakes whoever waits on c, now or next. It never blocks.
func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
