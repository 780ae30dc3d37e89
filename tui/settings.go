package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/rules"
)

type settingsScreen struct {
	visit    visitState
	noColour bool // the terminal has asked for none
	row      int
}

func (s *settingsScreen) key(key tea.KeyPressMsg, _ display) request {
	all := rules.Settings()
	by, _ := scroll(key, len(all))
	s.row = clamp(s.row+by, 0, len(all)-1)
	by, ok := map[string]int{"left": -1, "right": 1, "enter": 1, "space": 1}[key.String()]
	if ok {
		setting := all[s.row]
		return choose(setting, step(setting.Values, setting.Value(s.visit.Status().Player.Preferences), by))
	}
	return backOn(key)
}

func (s *settingsScreen) draw(d display) page {
	l, all := d.look, rules.Settings()
	p := page{display: d, title: l.bold.on("Settings"), needWidth: 46, keys: []keyHelp{{"Up/Down", "choose"}, {"Left/Right", "change"}, {"Esc", "back"}}}
	p.add("")
	for i, setting := range all {
		label, style := "  "+setting.Name, l.bold
		if i == s.row {
			label, style = l.accent.on("> "+setting.Name), l.brand
		}
		p.add(pad(label, 13))
		choices(&p, style, setting.Values, setting.Value(s.visit.Status().Player.Preferences), func(value string) request {
			s.row = i
			return choose(setting, value)
		})
		if d.height >= 24 && i < len(all)-1 {
			p.add("")
		}
	}
	sample, _ := engine.ParseBoard("abbcda/acbddc/ccbdaa") // a constant
	y := layout{size: sample.Size(), wide: 3, tall: 1, margin: 2}
	if d.bodyRows() > len(p.body)+y.height()+1 {
		at := engine.Square{Row: 1, Col: 2}
		p.body = slices.Concat(p.body, []string{""}, d.canvas.draw(l, y, &picture{squares: squaresOf(sample), lit: sample.Group(at), cursor: &at}))
	}
	p.message = l.wrap(l.dim, all[s.row].Help+".", d.width-2)
	if s.row == 0 && s.noColour {
		p.message = l.wrap(l.dim, "Your terminal sets NO_COLOR, so there is no colour in any theme.", d.width-2)
	}
	return p
}

func choose(setting rules.Setting, value string) request {
	return inPlace{action.Choose{Setting: setting, Value: value}}
}
