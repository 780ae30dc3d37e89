package render

import (
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// lost is the cursor's column when the terminal may have put it anywhere in its row.
	lost = -1
	// shortHop is the most columns that are cheaper to write over than to jump.
	shortHop = 3
)

// paintRow sends the cells of row y that differ.
func (r *Renderer) paintRow(y int, old, next row) {
	for x := range max(len(old), len(next)) {
		was, now := old.at(x), next.at(x)
		switch {
		case was == now:
		case was.unsure() || now.unsure():
			// A terminal may have joined the text to the letter before it.
			for x > 0 && (old.at(x).unsure() || next.at(x).unsure()) {
				x--
			}
			r.repaintFrom(x, y, next)
			return
		case x >= len(next):
			r.eraseFrom(x, y)
			return
		default:
			r.hopTo(x, y, next)
			r.put(now)
		}
	}
}

// repaintFrom draws the rest of a row afresh. Whatever width the terminal gives
// to unsure text, what follows it is put in its own column.
func (r *Renderer) repaintFrom(x, y int, cells row) {
	r.stopWrapping()
	if !cells.at(x).unsure() {
		r.eraseFrom(x, y)
	}
	area := r.shown.Area
	for x < len(cells) {
		if cells[x].unsure() {
			x = r.paintUnsure(x, y, cells)
			continue
		}
		r.moveTo(x, y)
		r.put(cells[x])
		x++
		if x == len(cells) && x < area.Width+area.Left {
			r.eraseFrom(x, y) // a wider name may have reached past the end, or into the margin
		}
	}
}

// paintUnsure draws a stretch of unsure text, and returns where to go on from.
// Text that comes out wider may use all but the last of the spaces after it.
func (r *Renderer) paintUnsure(from, y int, cells row) (resume int) {
	end := from
	for end < len(cells) && cells[end].unsure() {
		end++
	}
	resume = end
	for resume+1 < len(cells) && cells[resume].letter == ' ' && cells[resume+1].letter == ' ' {
		resume++
	}
	// The background goes first, for text that comes out narrower.
	r.eraseFrom(from, y)
	for x := from; x < resume; x++ {
		if cells[x].pen != (pen{}) {
			r.moveTo(x, y)
			r.put(cell{letter: ' ', pen: cells[x].pen})
		}
	}
	r.moveTo(from, y)
	for _, c := range cells[from:end] {
		r.use(c.pen)
		r.out = append(r.out, c.text...)
	}
	r.x = lost
	return resume
}

// put writes a sure cell at the cursor.
func (r *Renderer) put(c cell) {
	area := r.shown.Area
	atEdge := r.x == area.Width-1
	if atEdge && r.y == area.Height-1 {
		r.stopWrapping() // or some terminals would scroll
	}
	r.use(c.pen)
	r.out = utf8.AppendRune(r.out, c.letter)
	r.x++
	if atEdge {
		r.x = lost
	}
}

func (r *Renderer) use(p pen) {
	if p != r.pen {
		r.out = appendChange(r.out, r.pen.within(r.profile), p.within(r.profile))
		r.pen = p
	}
}

// eraseFrom blanks the rest of a row. The pen must be plain, since terminals
// differ on whether erasing uses its colour.
func (r *Renderer) eraseFrom(x, y int) {
	r.moveTo(x, y)
	r.use(pen{})
	r.out = append(r.out, ansi.EraseLineRight...)
}

// stopWrapping lasts to the end of the frame, so that a connection which is cut
// does not leave the terminal that way.
func (r *Renderer) stopWrapping() {
	if !r.unwrapped {
		r.out = append(r.out, ansi.ResetModeAutoWrap...)
		r.unwrapped = true
	}
}

// hopTo is moveTo, but writes the cells on the way again if that is shorter.
func (r *Renderer) hopTo(x, y int, cells row) {
	if y == r.y && r.x != lost && x-r.x <= shortHop {
		for r.x < x && cells[r.x].pen == r.pen && !cells[r.x].unsure() {
			r.put(cells[r.x])
		}
	}
	r.moveTo(x, y)
}

// moveTo uses only sequences that a VT100 has.
func (r *Renderer) moveTo(x, y int) {
	inRow := y == r.y && r.x != lost
	switch {
	case inRow && x >= r.x:
		r.step(x-r.x, 'C')
	case inRow:
		r.step(r.x-x, 'D')
	default:
		r.out = append(r.out, "\x1b["...)
		r.out = appendParam(r.out, r.shown.Area.Top+y+1)
		r.out = strconv.AppendInt(r.out, int64(r.shown.Area.Left+x+1), 10)
		r.out = append(r.out, 'H')
	}
	r.x, r.y = x, y
}

// step moves the cursor n times in the direction that a final byte names.
func (r *Renderer) step(n int, direction byte) {
	if n <= 0 {
		return
	}
	r.out = append(r.out, "\x1b["...)
	if n > 1 {
		r.out = strconv.AppendInt(r.out, int64(n), 10)
	}
	r.out = append(r.out, direction)
}
