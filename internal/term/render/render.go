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

	"example.org/gridmatch/internal/fault"
)

// An Area is the part of a window that frames are drawn in.
type Area struct{ Left, Top, Width, Height int }

// A Frame is all that a terminal should show.
type Frame struct {
	// Rows are text with SGR sequences. What does not fit is cut. The renderer
	// keeps the slice, so it must not be changed afterwards.
	Rows []string
	Settings
}

// Settings are all of a frame but its text.
type Settings struct {
	Area Area

	// FullScreen draws on the second screen. Without it the frame starts on the
	// cursor's line, at the left, and is left there at the end.
	FullScreen bool
	Mouse      tea.MouseMode
	Title      string
	ShowCursor bool
	Cursor     tea.Position
}

// Equal reports whether two frames are the same.
func (f *Frame) Equal(other *Frame) bool {
	return f.Settings == other.Settings && slices.Equal(f.Rows, other.Rows)
}

// SettingsOf returns the settings that a view asks for.
func SettingsOf(view *tea.View, area Area) Settings {
	f := Settings{Area: area, FullScreen: view.AltScreen, Mouse: view.MouseMode, Title: view.WindowTitle}
	if view.Cursor != nil {
		f.ShowCursor, f.Cursor = true, view.Cursor.Position
	}
	return f
}

// A Renderer remembers what one terminal shows.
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
	if r.open && f.FullScreen != r.shown.FullScreen {
		out = r.Close(out)
	}
	r.out = out
	if !r.open {
		r.start(f.FullScreen)
	}
	r.setMouse(f.Mouse)
	r.setTitle(f.Title)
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
	r.placeCursor(old.ShowCursor)
	out, r.out = r.out, nil
	return out
}

// PrintAbove appends lines that take the place of a frame which is not on the
// full screen. The next Draw puts that frame below them.
func (r *Renderer) PrintAbove(out, lines []byte) []byte {
	if len(lines) == 0 || r.shown.FullScreen {
		return out
	}
	r.out = out
	if r.open {
		r.clear()
	}
	out, r.out, r.stale = r.out, nil, true
	return append(out, lines...)
}

// Close appends what leaves the terminal as it was found. A later Draw starts afresh.
func (r *Renderer) Close(out []byte) []byte {
	if !r.open {
		return out
	}
	r.out = out
	r.use(pen{})
	r.setMouse(tea.MouseModeNone)
	r.setTitle("")
	if r.shown.FullScreen {
		// A terminal with no second screen would keep the last frame, and any secret in it.
		r.out = append(r.out, ansi.CursorHomePosition+ansi.EraseScreenBelow+ansi.ResetModeAltScreenSaveCursor...)
	} else {
		rows := r.shown.Rows
		if len(rows) > 0 && rows[len(rows)-1] == "" {
			rows = rows[:len(rows)-1]
		}
		r.moveTo(0, min(len(rows), r.shown.Area.Height))
	}
	r.out = append(r.out, ansi.ShowCursor...)
	out = r.out
	*r = Renderer{profile: r.profile}
	return out
}

func (r *Renderer) start(fullScreen bool) {
	if fullScreen {
		r.out = append(r.out, ansi.SetModeAltScreenSaveCursor...)
	}
	r.out = append(r.out, ansi.HideCursor+ansi.ResetStyle...)
	r.open, r.stale = true, true
}

func (r *Renderer) clear() {
	r.use(pen{})
	r.x = lost
	if r.shown.FullScreen {
		r.out = append(r.out, ansi.CursorHomePosition+ansi.EraseEntireScreen...)
	} else {
		r.moveTo(0, 0)
		r.out = append(r.out, ansi.EraseScreenBelow...)
	}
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

func (r *Renderer) setTitle(title string) {
	if title != r.shown.Title {
		r.out = append(r.out, ansi.SetWindowTitle(fault.Printable(title))...)
	}
}

func (r *Renderer) placeCursor(wasShown bool) {
	f := &r.shown
	if f.ShowCursor {
		r.moveTo(max(0, min(f.Cursor.X, f.Area.Width-1)), max(0, min(f.Cursor.Y, f.Area.Height-1)))
	}
	switch {
	case f.ShowCursor && !wasShown:
		r.out = append(r.out, ansi.ShowCursor...)
	case wasShown && !f.ShowCursor:
		r.out = append(r.out, ansi.HideCursor...)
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
