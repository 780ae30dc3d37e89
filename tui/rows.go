package tui

import "strings"

// A memo keeps the last thing that was drawn, with all that it was drawn from.
type memo[From comparable] struct {
	from  From
	drawn string
}

func (m *memo[From]) get(from From, draw func(From) string) string {
	if m.drawn == "" || from != m.from {
		m.from, m.drawn = from, draw(from)
	}
	return m.drawn
}

// joined returns its parts as one row. If last is that row already, it is used
// again: that makes no garbage, and the renderer sees at once that it is the same.
func joined(last string, parts ...string) string {
	rest, same := last, true
	for _, part := range parts {
		rest, same = strings.CutPrefix(rest, part)
		if !same {
			break
		}
	}
	if same && rest == "" {
		return last
	}
	return strings.Join(parts, "")
}
