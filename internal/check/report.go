package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
)

const (
	pageWidth = 79
	indent    = "  "
	// mostQuoted is how many lines of a program's output are shown: the largest board, and a little more.
	mostQuoted = 24
	// mostListed is how many inputs or squares are named.
	mostListed = 12
)

// Problem says in one line why points are missing. It is empty if none are.
func (r Result) Problem() string {
	if r.Err != nil {
		return fault.Printable(r.Err.Error())
	}
	var problems []string
	for _, f := range r.findings[:Reset] {
		if f == nil {
			continue
		}
		problem := sentence(f.what)
		if f.line != "" {
			problem += " The line is: " + excerpt(strings.TrimSpace(f.line))
		}
		if !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return fault.Printable(strings.Join(problems, " "))
}

// Report returns a marked program's score, and each fault as its author needs to see it.
func (r Result) Report() []string {
	lines := []string{fmt.Sprintf("%s: %d out of %d", fault.Printable(r.Program), r.Score(), fullMarks), ""}
	for part, f := range r.findings {
		verdict, points := "ok", "no points"
		if f != nil && f.untried {
			verdict = "not tried"
		} else if f != nil {
			verdict = "WRONG"
		}
		if most := parts[part].points; most > 0 {
			got, _ := r.Points(Part(part))
			points = fmt.Sprintf("%2d of %d", got, most)
		}
		lines = append(lines, fmt.Sprintf("%s%-21s%-11s%s", indent, parts[part].title, verdict, points))
	}
	var told []string
	for part, f := range r.findings {
		if f == nil || slices.Contains(told, f.what) {
			continue
		}
		told = append(told, f.what)
		heading := parts[part].title + ": " + f.what
		if !slices.ContainsFunc(r.findings[:], func(other *finding) bool { return other != f }) {
			heading = "Nothing could be tried: " + f.what
		}
		lines = append(lines, "")
		lines = append(lines, wrap(sentence(heading), pageWidth)...)
		for _, paragraph := range f.explain() {
			lines = append(lines, "")
			for _, line := range paragraph {
				lines = append(lines, strings.TrimRight(indent+fault.Printable(line), " "))
			}
		}
	}
	return lines
}

// explain returns the evidence for a fault, in paragraphs.
func (f *finding) explain() (paragraphs [][]string) {
	add := func(lines ...string) { paragraphs = append(paragraphs, lines) }
	prose := func(text string) { add(wrap(text, pageWidth-len(indent))...) }
	if f.line != "" {
		add("The line is:", indent+excerpt(f.line))
	}
	t := f.turn
	if t != nil && t.typed != nil {
		add(draw("The board before:", t.before)...)
		prose(typing(t))
	}
	switch {
	case t == nil:
	case f.want != nil && t.boards != nil:
		add(beside(draw("The right board:", *f.want), draw("Your program printed:", t.after))...)
		prose(differences(*f.want, t.after))
	case f.want != nil:
		add(draw("The right board:", *f.want)...)
		add(quote(t.lines)...)
	default:
		add(quote(t.lines)...)
	}
	if f.cause != "" {
		prose("Likely cause: " + f.cause)
	}
	return paragraphs
}

// typing says what was typed, what that means, and what led up to it.
func typing(t *turn) string {
	text := "Then this was typed: " + t.input()
	for _, at := range t.before.squares() {
		if t.before.name(at) == t.input() {
			group := t.before.group(at, sides)
			text += fmt.Sprintf(" (row %s, column %s). That %s is in a group of %d: %s.",
				label('A', at.Row), label(t.before.first, at.Col), t.before.symbol(at), len(group), names(t.before, group))
		}
	}
	earlier := t.typed[:len(t.typed)-1]
	if len(earlier) == 0 || t.input() != "u" && !slices.Contains(earlier, "u") {
		return text
	}
	if len(earlier) > mostListed {
		earlier = append([]string{"..."}, earlier[len(earlier)-mostListed:]...)
	}
	return text + "\nTyped earlier, in order: " + strings.Join(earlier, " ")
}

func names(g grid, squares []engine.Square) string {
	var all []string
	for _, at := range squares {
		all = append(all, g.name(at))
	}
	slices.Sort(all)
	if len(all) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:mostListed], " "), len(all)-mostListed)
	}
	return strings.Join(all, " ")
}

func differences(want, got grid) string {
	if want.size != got.size {
		return fmt.Sprintf("The right board is %s, and yours is %s.", want.size, got.size)
	}
	var wrong []engine.Square
	for row := range want.size.Rows {
		for col := range want.size.Cols {
			if want.cells[row][col] != got.cells[row][col] {
				wrong = append(wrong, engine.Square{Row: row, Col: col})
			}
		}
	}
	if len(wrong) > mostListed {
		return fmt.Sprintf("They differ in %d squares.", len(wrong))
	}
	return "They differ at: " + names(want, wrong)
}

// draw returns lines of equal width under a title. A label such as 12 shows its last digit.
func draw(title string, g grid) []string {
	labels := "   "
	for col := range g.size.Cols {
		text := label(g.first, col)
		labels += " " + text[len(text)-1:]
	}
	lines := []string{title, labels}
	for row := range g.size.Rows {
		line := label('A', row) + " |"
		for _, symbol := range g.cells[row][:g.size.Cols] {
			line += " " + symbol.String()
		}
		lines = append(lines, line+" |")
	}
	return lines
}

func beside(left, right []string) []string {
	width := min(max(len(left[0]), len(left[2]))+5, pageWidth/2)
	lines := make([]string, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] = fmt.Sprintf("%-*s%s", width, lines[i], line)
	}
	return lines
}

// quote shows the end of what a program printed.
func quote(output []string) []string {
	output = slices.Compact(withoutBlanks(output))
	if len(output) == 0 {
		return []string{"Your program printed nothing."}
	}
	lines := []string{"Your program printed:"}
	if len(output) > mostQuoted {
		lines[0], output = "The last lines that your program printed:", output[len(output)-mostQuoted:]
	}
	for _, line := range output {
		lines = append(lines, "> "+excerpt(line))
	}
	return lines
}

func withoutBlanks(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" })
}

func excerpt(line string) string {
	return ansi.Truncate(fault.Printable(line), pageWidth-2*len(indent), "...")
}

// sentence leaves the commands u, r and x in lower case.
func sentence(text string) string {
	if text[1] != ' ' || text[0] == 'a' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}

func wrap(text string, width int) []string {
	return strings.Split(ansi.Wordwrap(text, width, ""), "\n")
}
