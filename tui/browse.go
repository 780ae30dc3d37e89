package tui

import (
	"cmp"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A browseScreen lists the games that the visit may replay.
type browseScreen struct {
	list   gameList
	rights rights
	ask    *question
}

func (s *browseScreen) typed() *editor { return s.ask.typed() }

func (s *browseScreen) key(key tea.KeyPressMsg, _ display) request {
	if s.ask != nil {
		var r request
		s.ask, r = s.ask.key(key)
		return r
	}
	filter := s.list.filter
	switch keyName(key) {
	case "s":
		filter.Size = step(append([]engine.Size{{}}, engine.Ladder()...), filter.Size, 1)
		s.list.show(filter)
	case "t":
		filter.State = step(append([]gamelog.State{""}, gamelog.States()...), filter.State, 1)
		s.list.show(filter)
	case "p", "/":
		s.ask = &question{prompt: "Player: ", advice: "A name, a pattern such as cs102-*, or nothing for all.", answer: func(line string) request {
			filter.Names = rules.Pattern(line)
			s.list.show(filter)
			return nil
		}}
	case "d":
		s.ask = &question{prompt: "Date: ", advice: "YYYY-MM-DD, or nothing for all.", answer: func(line string) request {
			var err error
			filter.Since, filter.Until = time.Time{}, time.Time{}
			if line != "" {
				filter.Since, filter.Until, err = s.list.clock.ParseDay(line)
			}
			if err == nil {
				s.list.show(filter)
			}
			return err
		}}
	default:
		return s.list.key(key)
	}
	return nil
}

func (s *browseScreen) close() { s.rights.Close() }

func (s *browseScreen) load(d display) read {
	if viewer, changed := s.rights.changed(); changed {
		s.list.viewer = viewer
		s.list.show(s.list.filter)
	}
	return s.list.load(s.heading(d))
}

func (s *browseScreen) draw(d display) page {
	p := s.heading(d)
	s.list.draw(&p)
	s.ask.draw(&p)
	return p
}

// heading returns the page down to its list.
func (s *browseScreen) heading(d display) page {
	l, f := d.look, s.list.filter
	size, date := "", ""
	if f.Size != (engine.Size{}) {
		size = f.Size.String()
	}
	if !f.Until.IsZero() {
		date = string(rules.DayOf(f.Since))
	} else if !f.Since.IsZero() {
		date = "since " + string(rules.DayOf(f.Since))
	}
	filters := " "
	for _, part := range [][2]string{{"Player", fault.Printable(string(f.Names))}, {"Size", size}, {"State", string(f.State)}, {"Date", date}} {
		filters += " " + l.dim.on(part[0]) + " " + l.fit(cmp.Or(part[1], "all"), 20) + "  "
	}
	p := page{display: d, title: l.bold.on("Replays"), keys: []keyHelp{
		{"Enter", "open"}, {"p", "player"}, {"s", "size"}, {"t", "state"}, {"d", "date"}, {"PgDn", "more"}, {"?", "keys"}, {"Esc", "back"},
	}}
	p.add("", strings.TrimRight(filters, " "), "")
	return p
}
