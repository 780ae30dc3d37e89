package rules

import (
	"fmt"
	"slices"
	"strings"
)

// A Setting is one of a player's choices.
type Setting struct {
	Name   string
	Values []string // the first is the default
	Help   string

	get func(Preferences) string
	set func(*Preferences, string)
}

// Settings returns every setting.
func Settings() []Setting {
	return []Setting{
		named("theme", "auto suits any background, bold is the strongest, and none has no colour",
			func(p *Preferences) *Theme { return &p.Theme }, DarkTheme, LightTheme, BoldTheme, NoTheme),
		named("characters", "auto uses Unicode lines only if your terminal says that it has UTF-8",
			func(p *Preferences) *Charset { return &p.Charset }, ASCII, Unicode),
		either("animation", "on", "off", "squares vanish, fall and slide",
			func(p *Preferences) *bool { return &p.NoAnimation }),
		either("mouse", "on", "off", "off lets you select text with the mouse",
			func(p *Preferences) *bool { return &p.NoMouse }),
		either("ladder", "climb", "stay", "climb goes up a size after each finished game, and stay does not",
			func(p *Preferences) *bool { return &p.StayAtSize }),
	}
}

func named[T ~string](name, help string, field func(*Preferences) *T, choices ...T) Setting {
	s := Setting{Name: name, Help: help, Values: []string{"auto"}}
	for _, choice := range choices {
		s.Values = append(s.Values, string(choice))
	}
	s.get = func(p Preferences) string { return s.Values[slices.Index(choices, *field(&p))+1] }
	s.set = func(p *Preferences, value string) { *field(p) = T(strings.TrimPrefix(value, "auto")) }
	return s
}

// either makes a setting with two values, whose field is true for the second.
func either(name, usual, other, help string, field func(*Preferences) *bool) Setting {
	return Setting{
		Name: name, Help: help, Values: []string{usual, other},
		get: func(p Preferences) string { return map[bool]string{false: usual, true: other}[*field(&p)] },
		set: func(p *Preferences, value string) { *field(p) = value == other },
	}
}

// Value returns a player's choice for the setting.
func (s Setting) Value(p Preferences) string { return s.get(p) }

// Choose returns the preferences with a new value for the setting.
func (s Setting) Choose(p Preferences, value string) (Preferences, error) {
	if !slices.Contains(s.Values, value) {
		return p, fmt.Errorf("%s can be %s", s.Name, strings.Join(s.Values, ", "))
	}
	s.set(&p, value)
	return p, nil
}
