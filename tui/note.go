package tui

import (
	"slices"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/wording"
)

const waitingForStore = "Waiting for the database..."

// A note is the answer to the last input.
type note struct {
	err     error
	text    []string
	code    account.Code  // a new one
	result  *query.Result // kept whole, because its par may come later
	working bool
}

func (m *model) takeNote(reply play.Reply) {
	text := slices.Concat(reply.Text, reply.Then)
	if reply.Unsaved {
		text = append(text, wording.Dropped(m.console.DropTypeahead())...)
	}
	if reply.Err != nil || len(text) > 0 || reply.Code != "" || reply.Ended != nil {
		m.note = note{err: reply.Err, text: text, code: reply.Code, result: reply.Ended}
	}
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
	case m.wait != nil:
		return []string{l.dim.on("One moment...")}
	case n.working:
		return []string{l.dim.on("The solver is thinking...")}
	case n.err == nil && n.text == nil && n.code == "" && n.result == nil:
		return instead
	}
	var lines []string
	if n.err != nil {
		lines = l.wrap(l.bad, wording.Error(n.err), width)
	}
	sentences := slices.Clone(n.text)
	if n.code != "" && len(sentences)+2 <= rows && n.result == nil { // the code is on the help line as well
		sentences = append(sentences, wording.Code(n.code))
	}
	if n.code != "" {
		sentences = append(sentences, wording.CodeAdvice)
	}
	if r := n.result; r != nil {
		all := wording.Result(*r)
		if r.Reviewable && len(all)+len(sentences) > rows {
			all = all[:len(all)-1] // which the help line says as well
		}
		lines = append(lines, l.wrap(l.good, all[0], width)...)
		sentences = append(all[1:], sentences...)
	}
	return append(lines, l.sentences(sentences, width, rows-len(lines))...)
}

// sentences has one on each line if there are the rows. If not, they share
// lines, and only one that is longer than a line is broken.
func (l *look) sentences(all []string, width, rows int) []string {
	var lines []string
	for i, sentence := range all {
		last := len(lines) - 1
		if last >= 0 && len(lines)+len(all)-i > rows && len(lines[last])+2+len(sentence) <= width {
			lines[last] += "  " + l.legible(sentence)
		} else {
			lines = append(lines, l.wrap("", sentence, width)...)
		}
	}
	return lines
}
