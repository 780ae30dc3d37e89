// Package render turns frames of styled text into the bytes that change a
// terminal from one frame to the next. It does no I/O.
//
// It keeps the last frame as the text that it was given, and no grid of cells.
// Only the lines that differ are taken apart, so a session costs almost no memory.
package render

import (
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// An Area is the part of a window that frames are drawn in.
type Area struct{ Left, Top, Width, Height int }

// A Frame is all that a terminal should show.
type Frame struct {
	// Rows are text with SGR sequences. What does not fit is cut. The renderer
	// keeps the slice, so it must not be changed afterwards.
	Rows  []string
	Area  Area
	Mouse tea.MouseMode
}

// Equal reports whether two frames are the same.
func (f *Frame) Equal(other *Frame) bool {
	return f.Area == other.Area && f.Mouse == other.Mouse && slices.Equal(f.Rows, other.Rows)
}

// A Renderer remembers what one terminal shows, on its second screen.
type Renderer struct {
	profile colorprofile.Profile

	open      bool // modes are set, which Close must unset
	stale     bool // the terminal may not show what was sent
	shown     Frame
	pen       pen
	x, y      int // the cursor, within the area
	unwrapped bool
	runsOn    bool // a row of the frame that is shown may leave its style to the next

	out []byte // only during a call
}

// New returns the Renderer of a terminal that has these colours.
func New(profile colorprofile.Profile) *Renderer { return &Renderer{profile: profile} }

// Forget makes the next frame be drawn whole, as it must be after a resize.
func (r *Renderer) Forget() { r.stale = true }

// Draw appends what makes the terminal show f, which is nothing if it does already.
func (r *Renderer) Draw(out []byte, f Frame) []byte {
	r.out = out
	if !r.open {
		r.start()
	}
	r.setMouse(f.Mouse)
	old := r.shown
	r.shown = f
	if r.stale || f.Area != old.Area {
		r.clear()
		old.Rows = nil
	}
	r.paint(old.Rows, f.Rows)
	if r.unwrapped {
		r.out = append(r.out, ansi.SetModeAutoWrap...)
		r.unwrapped = false
	}
	out, r.out = r.out, nil
	return out
}

// Close appends what leaves the terminal as it was found. A later Draw starts afresh.
func (r *Renderer) Close(out []byte) []byte {
	if !r.open {
		return out
	}
	r.out = out
	r.use(pen{})
	r.setMouse(tea.MouseModeNone)
	// A terminal with no second screen would keep the last frame, and any secret in it.
	r.out = append(r.out, ansi.CursorHomePosition+ansi.EraseScreenBelow+ansi.ResetModeAltScreenSaveCursor+ansi.ShowCursor...)
	out = r.out
	*r = Renderer{profile: r.profile}
	return out
}

func (r *Renderer) start() {
	r.out = append(r.out, ansi.SetModeAltScreenSaveCursor+ansi.HideCursor+ansi.ResetStyle...)
	r.open, r.stale = true, true
}

func (r *Renderer) clear() {
	r.use(pen{})
	r.x = lost
	r.out = append(r.out, ansi.CursorHomePosition+ansi.EraseEntireScreen...)
	r.stale = false
}

var (
	mouseOn = map[tea.MouseMode]string{
		tea.MouseModeCellMotion: ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr,
		tea.MouseModeAllMotion:  ansi.SetModeMouseAnyEvent + ansi.SetModeMouseExtSgr,
	}
	mouseOff = map[tea.MouseMode]string{
		tea.MouseModeCellMotion: ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr,
		tea.MouseModeAllMotion:  ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseExtSgr,
	}
)

func (r *Renderer) setMouse(mode tea.MouseMode) {
	if mode != r.shown.Mouse {
		r.out = append(r.out, mouseOff[r.shown.Mouse]+mouseOn[mode]...)
	}
}

// A rowPair is room to compare one line of two frames. All sessions share a few.
type rowPair struct{ old, next row }

var rowPairs = sync.Pool{New: func() any { return new(rowPair) }}

func (r *Renderer) paint(old, next []string) {
	rows := rowPairs.Get().(*rowPair)
	defer rowPairs.Put(rows)
	var oldPen, nextPen pen // a style may run on from one line to the next
	ranOn := r.runsOn
	r.runsOn = false
	for y := range min(max(len(old), len(next)), r.shown.Area.Height) {
		oldLine, nextLine := lineAt(old, y), lineAt(next, y)
		switch {
		case oldLine != nextLine || oldPen != nextPen:
			oldPen = rows.old.parse(oldLine, oldPen, r.shown.Area.Width)
			nextPen = rows.next.parse(nextLine, nextPen, r.shown.Area.Width)
			r.paintRow(y, rows.old, rows.next)
		case ranOn: // otherwise both pens are plain, and the row need not be read
			nextPen = nextPen.after(nextLine)
			oldPen = nextPen
		}
		r.runsOn = r.runsOn || nextPen != pen{}
	}
}

func lineAt(rows []string, y int) string {
	if y < len(rows) {
		return rows[y]
	}
	return ""
}
