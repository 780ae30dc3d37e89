package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/rules"
)

type settingsScreen struct{ row int }

func (s *settingsScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	all := rules.Settings()
	by, _ := scroll(key, len(all))
	s.row = clamp(s.row+by, 0, len(all)-1)
	by, ok := map[string]int{"left": -1, "right": 1, "enter": 1, "space": 1}[key.String()]
	if ok {
		setting := all[s.row]
		choose(m, setting, step(setting.Values, setting.Value(m.visit.Status().Player.Preferences), by))
	}
	return m.leaveOn(key)
}

func (s *settingsScreen) draw(m *model) page {
	l, all := m.look, rules.Settings()
	p := page{title: l.bold.on("Settings"), needWidth: 46, keys: []keyHelp{{"Up/Down", "choose"}, {"Left/Right", "change"}, {"Esc", "back"}}}
	p.add(m, "")
	for i, setting := range all {
		label, style := "  "+setting.Name, l.bold
		if i == s.row {
			label, style = l.accent.on("> "+setting.Name), l.brand
		}
		p.add(m, pad(label, 13))
		tabs(m, &p, style, setting.Values, setting.Value(m.visit.Status().Player.Preferences), func(value string) {
			s.row = i
			choose(m, setting, value)
		})
		if m.height >= 24 && i < len(all)-1 {
			p.add(m, "")
		}
	}
	sample, _ := engine.ParseBoard("abbcda/acbddc/ccbdaa") // a constant
	y := layout{size: sample.Size(), wide: 3, tall: 1, margin: 2}
	if m.bodyRows() > len(p.body)+y.height()+1 {
		at := engine.Square{Row: 1, Col: 2}
		p.body = slices.Concat(p.body, []string{""}, m.canvas.draw(l, y, &picture{squares: squaresOf(sample), lit: sample.Group(at), cursor: &at}))
	}
	p.message = l.wrap(l.dim, all[s.row].Help+".", m.width-2)
	if s.row == 0 && m.console.Traits().NoColor {
		p.message = l.wrap(l.dim, "Your terminal sets NO_COLOR, so there is no colour in any theme.", m.width-2)
	}
	return p
}

// choose says nothing unless it fails, since the screen shows the new value.
func choose(m *model, setting rules.Setting, value string) {
	refused, _ := event.Find[event.Refused](m.visit.Do(action.Choose{Setting: setting, Value: value}))
	m.fail(refused.Err)
}
