package tui

import (
	"slices"
	"time"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/wording"
)

const waitingForStore = "Waiting for the database..."

// notes are what the session has to say, whichever screen is open.
type notes struct {
	last        note
	idle        string // a warning
	announced   string
	announcedAt time.Time
}

// announcement stays in view for a while, since the next key takes a note away.
func (n *notes) announcement() string {
	if n.announced == "" || time.Since(n.announcedAt) > 30*time.Second {
		return ""
	}
	return n.announced
}

// A note is the answer to the last input.
type note struct {
	err     error
	text    []string
	code    account.Code // a new one
	working bool
}

func (n *note) empty() bool { return n.err == nil && n.text == nil && n.code == "" && !n.working }

func (m *model) takeNote(events []event.Event) {
	var n note
	for _, e := range events {
		switch e := e.(type) {
		case event.Refused:
			n.err = e.Err
			if e.Unsaved {
				n.text = wording.Dropped(m.console.DropTypeahead(prompt.ExitWords))
			}
		case event.CodeMade, event.PuzzleDealt: // which have places of their own
		case event.Finished, event.Standings: // what follows is about a board that is not in view
			m.notes.keep(n)
			return
		default:
			n.text = append(n.text, m.sentences(e)...)
		}
	}
	m.notes.keep(n)
}

func (n *notes) keep(next note) {
	if !next.empty() {
		n.last = next
	}
}

func (m *model) sentences(e event.Event) []string {
	lines := wording.Say(e).Lines()
	switch e := e.(type) {
	case event.Announced:
		m.notes.announced, m.notes.announcedAt = lines[0], time.Now()
	case event.Entered:
		if e.Resumed { // which has been said
			return nil
		}
	case event.MatchOver, event.RematchOffered:
		_, over := e.(event.MatchOver)
		if _, showing := m.top().(*standingsScreen); over && showing {
			return []string{"The match has closed."} // in place of anything that was true only while it was open
		}
		if m.typed() == nil {
			return append(lines, "Press Esc first.")
		}
	}
	return lines
}

// message returns the lines above the input, in about so many rows.
func (n *notes) message(p *page, waiting bool, rows int) []string {
	l, last, width := p.look, n.last, p.width-2
	switch {
	case n.idle != "":
		return l.wrap(l.bad, n.idle, width)
	case waiting:
		return []string{l.dim.on("One moment...")}
	case last.working:
		return []string{l.dim.on("The solver is thinking...")}
	case last.empty():
		return p.message
	}
	var lines []string
	if last.err != nil {
		lines = l.wrap(l.bad, wording.Error(last.err), width)
	}
	sentences := slices.Clone(last.text)
	switch {
	case last.code == "":
	case len(sentences)+2 <= rows:
		sentences = append(sentences, wording.Code(last.code), wording.CodeAdvice)
	default:
		sentences = append(sentences, wording.CodeAndAdvice(last.code))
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
