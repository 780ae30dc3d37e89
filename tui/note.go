package tui

import (
	"slices"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
)

// A note is the answer to the last input.
type note struct {
	err     error
	text    []string
	result  *play.Result // kept whole, because its par may come later
	working bool
}

func (m *model) fail(err error) {
	if err != nil {
		m.note = note{err: err}
	}
}

// message returns the lines above the input, in about so many rows.
func (m *model) message(instead []string, rows int) []string {
	l, n, width := m.look, m.note, m.width-2
	switch {
	case m.idleWarning != "":
		return l.wrap(l.bad, m.idleWarning, width)
	case n.working:
		return []string{l.dim.on("The solver is thinking...")}
	case n.err == nil && n.text == nil && n.result == nil:
		return instead
	}
	var lines []string
	if n.err != nil {
		lines = l.wrap(l.bad, play.ErrorText(n.err), width)
	}
	sentences := n.text
	if len(sentences) > rows || n.result != nil { // the code is on the help line as well
		sentences = slices.DeleteFunc(slices.Clone(n.text), func(s string) bool { return s == m.visit.Status().Code })
	}
	if r := n.result; r != nil {
		all := r.Lines()
		if reviewable(r) && len(all)+len(sentences) > rows {
			all = all[:len(all)-1] // which the help line says as well
		}
		lines, sentences = append(lines, l.wrap(l.good, all[0], width)...), append(all[1:], sentences...)
	}
	return append(lines, l.sentences(sentences, width, rows-len(lines))...)
}

// reviewable reports whether a result ends by offering a review and a retry.
func reviewable(r *play.Result) bool { return r.Game.Mode != gamelog.Daily && r.Par() != "" }

// sentences has one on each line if there are the rows. If not, they share
// lines, and only one that is longer than a line is broken.
func (l *look) sentences(all []string, width, rows int) []string {
	var lines []string
	for i, sentence := range all {
		if last := len(lines) - 1; last >= 0 && len(lines)+len(all)-i > rows && len(lines[last])+2+len(sentence) <= width {
			lines[last] += "  " + l.legible(sentence)
		} else {
			lines = append(lines, l.wrap("", sentence, width)...)
		}
	}
	for i, line := range lines {
		for _, cheer := range play.Cheers() {
			line = strings.Replace(line, cheer, l.brand.on(" "+cheer+" "), 1)
		}
		lines[i] = l.fit(line, width+1)
	}
	return lines
}
