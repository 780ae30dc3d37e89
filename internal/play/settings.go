package play

import (
	"context"
	"slices"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// A Setting is one of a player's choices.
type Setting struct {
	Name   string
	Values []string // the first is the default
	Help   string

	get func(rules.Preferences) string
	set func(*rules.Preferences, string)
}

// Settings returns every setting.
func Settings() []Setting {
	return []Setting{
		named("theme", "auto suits any background, bold is the strongest, and none has no colour",
			func(p *rules.Preferences) *rules.Theme { return &p.Theme }, rules.DarkTheme, rules.LightTheme, rules.BoldTheme, rules.NoTheme),
		named("characters", "auto uses Unicode lines only if your terminal says that it has UTF-8",
			func(p *rules.Preferences) *rules.Charset { return &p.Charset }, rules.ASCII, rules.Unicode),
		either("animation", "on", "off", "squares vanish, fall and slide",
			func(p *rules.Preferences) *bool { return &p.NoAnimation }),
		either("mouse", "on", "off", "off lets you select text with the mouse",
			func(p *rules.Preferences) *bool { return &p.NoMouse }),
		either("ladder", "climb", "stay", "climb goes up a size after each finished game, and stay does not",
			func(p *rules.Preferences) *bool { return &p.StayAtSize }),
	}
}

func named[T ~string](name, help string, field func(*rules.Preferences) *T, choices ...T) Setting {
	s := Setting{Name: name, Help: help, Values: []string{"auto"}}
	for _, choice := range choices {
		s.Values = append(s.Values, string(choice))
	}
	s.get = func(p rules.Preferences) string { return s.Values[slices.Index(choices, *field(&p))+1] }
	s.set = func(p *rules.Preferences, value string) { *field(p) = T(strings.TrimPrefix(value, "auto")) }
	return s
}

// either makes a setting with two values, whose field is true for the second.
func either(name, usual, other, help string, field func(*rules.Preferences) *bool) Setting {
	return Setting{
		Name: name, Help: help, Values: []string{usual, other},
		get: func(p rules.Preferences) string { return map[bool]string{false: usual, true: other}[*field(&p)] },
		set: func(p *rules.Preferences, value string) { *field(p) = value == other },
	}
}

// Value returns a player's choice for the setting.
func (s Setting) Value(p rules.Preferences) string { return s.get(p) }

// Choose changes a setting.
func (v *Visit) Choose(s Setting, value string) Reply {
	if !slices.Contains(s.Values, value) {
		return refuse("%s can be %s", s.Name, strings.Join(s.Values, ", "))
	}
	preferences := v.player().Preferences
	s.set(&preferences, value)
	if err := v.session.SetPreferences(preferences); err != nil {
		return v.failed(err)
	}
	return say("Your %s setting is %s.", s.Name, value)
}

func settingNames() []string {
	var names []string
	for _, s := range Settings() {
		names = append(names, s.Name)
	}
	return names
}

func settings(_ context.Context, v *Visit, arg string) Reply {
	if arg == "" {
		return Reply{Show: SettingsScreen{}}
	}
	name, value, _ := strings.Cut(strings.ToLower(arg), " ")
	for _, s := range Settings() {
		if s.Name == name {
			return v.Choose(s, strings.TrimSpace(value))
		}
	}
	return refuse("there is no setting %.20q: they are %s", name, strings.Join(settingNames(), ", "))
}
