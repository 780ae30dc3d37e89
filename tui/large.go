package tui

import "strings"

// largeHeight is how many rows of dots a large letter has.
const largeHeight = 5

// largeType has each letter's rows from the top. Digits are narrow, so that a
// time or a score can be drawn at twice the width.
var largeType = func() map[rune][]string {
	const letters = `
0 ### #.# #.# #.# ###
1 .#. ##. .#. .#. ###
2 ### ..# ### #.. ###
3 ### ..# .## ..# ###
4 #.# #.# ### ..# ..#
5 ### #.. ### ..# ###
6 ### #.. ### #.# ###
7 ### ..# ..# ..# ..#
8 ### #.# ### #.# ###
9 ### #.# ### ..# ###
A .##. #..# #### #..# #..#
B ###. #..# ###. #..# ###.
C .### #... #... #... .###
D ###. #..# #..# #..# ###.
E #### #... ###. #... ####
F #### #... ###. #... #...
G .### #... #.## #..# .###
H #..# #..# #### #..# #..#
I ### .#. .#. .#. ###
J ...# ...# ...# #..# .##.
K #..# #.#. ##.. #.#. #..#
L #... #... #... #... ####
M #...# ##.## #.#.# #...# #...#
N #...# ##..# #.#.# #..## #...#
O .##. #..# #..# #..# .##.
P ###. #..# ###. #... #...
Q .###. #...# #.#.# #..#. .##.#
R ###. #..# ###. #.#. #..#
S .### #... .##. ...# ###.
T ##### ..#.. ..#.. ..#.. ..#..
U #..# #..# #..# #..# .##.
V #...# #...# #...# .#.#. ..#..
W #...# #...# #.#.# ##.## #...#
X #...# .#.#. ..#.. .#.#. #...#
Y #...# .#.#. ..#.. ..#.. ..#..
Z ##### ...#. ..#.. .#... #####
: . # . # .
. . . . . #
- .. .. ## .. ..
_ ... ... ... ... ###`
	font := map[rune][]string{' ': {".", ".", ".", ".", "."}}
	for line := range strings.SplitSeq(strings.TrimSpace(letters), "\n") {
		font[rune(line[0])] = strings.Fields(line)[1:]
	}
	return font
}()

// A large is text in dots, a row at a time. It is nil for text that has no large form.
type large []string

func enlarge(text string) large {
	rows := make(large, largeHeight)
	for i, r := range strings.ToUpper(text) {
		letter, known := largeType[r]
		if !known {
			return nil
		}
		for row := range rows {
			if i > 0 {
				rows[row] += "."
			}
			rows[row] += letter[row]
		}
	}
	return rows
}

func (t large) dots() int {
	if t == nil {
		return 0
	}
	return len(t[0])
}

// A dot is how many cells wide and tall one dot of large type is drawn.
type dot struct{ wide, tall int }

// fitting returns the largest dot with which so many fit across, or the zero dot.
// A cell is twice as tall as it is wide, so a dot is narrowed only as a last resort.
func fitting(dots, width, height int) dot {
	for tall := height / largeHeight; tall > 0 && dots > 0; tall-- {
		if dots*2*tall <= width {
			return dot{2 * tall, tall}
		}
	}
	if dots > 0 && dots <= width && height >= largeHeight {
		return dot{1, 1}
	}
	return dot{}
}

// draw returns lines that are all one width.
func (t large) draw(l *look, colour paint, d dot) (lines []string) {
	on, off := strings.Repeat(l.eighths[8], d.wide), spaces(d.wide)
	for _, row := range t {
		var b brush
		for _, cell := range row {
			if cell == '#' {
				b.put(colour, on)
			} else {
				b.put("", off)
			}
		}
		b.put("", "")
		for range d.tall {
			lines = append(lines, b.String())
		}
	}
	return lines
}

// headline adds text to a page in the middle, as large as fits in so many rows.
func (p *page) headline(text string, rows int) {
	t := enlarge(text)
	d := fitting(t.dots(), p.width-2, rows)
	if d == (dot{}) {
		p.centre(p.brand, " "+text+" ")
		return
	}
	for _, line := range t.draw(p.look, p.bar, d) {
		p.body = append(p.body, spaces((p.width-t.dots()*d.wide)/2)+line)
	}
}

// centre adds a sentence to a page in the middle.
func (p *page) centre(style paint, text string) {
	for _, line := range p.wrap(style, text, p.width-2) {
		p.body = append(p.body, centred(line, p.width))
	}
}
