package wording_test

import (
	"testing"

	"example.org/gridmatch/internal/wording"
)

func namesTable(names ...string) wording.Table {
	t := wording.Table{Columns: []wording.Column{{Title: "Player", Kind: wording.Name}, {Title: "Score", Kind: wording.Number}, {Title: "Game", Spare: 1}}}
	for _, name := range names {
		t.Rows = append(t.Rows, []string{name, "48", "7KQ2M9XD"})
	}
	return t
}

func TestNamesKeepTheirColumns(t *testing.T) {
	for _, tt := range []struct {
		name string
		to   wording.Output
		want string
	}{
		{"שרה", wording.ToPipe, "שרה        48  7KQ2M9XD"},
		{"שרה", wording.ToScreen, "שרה\u200e        48  7KQ2M9XD"},
		{"ليلى", wording.ToTerminal, "ليلى\u200e    \x1b[9G   48  7KQ2M9XD"},
		{"Zoë", wording.ToTerminal, "Zoë     \x1b[9G   48  7KQ2M9XD"},
		{"ada", wording.ToTerminal, "ada        48  7KQ2M9XD"},
		{"Hubert.Wolfeschlegelstein", wording.ToPipe, "Hubert.Wolfeschlege~     48  7KQ2M9XD"},
	} {
		if got := namesTable(tt.name).Lines(tt.to)[1]; got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestANarrowTableCutsNamesBeforeItDropsColumns(t *testing.T) {
	table := namesTable("a-name-of-20-letters")
	for width, want := range map[int]string{
		37: "a-name-of-20-letters     48  7KQ2M9XD",
		30: "a-name-of-20~     48  7KQ2M9XD",
		27: "a-name-of-20-letters     48",
		17: "a-name-of~     48",
	} {
		if got := table.Fit(width, "~").Lines(wording.ToScreen)[1]; got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
	}
}

func TestAnAddressMakesACommand(t *testing.T) {
	for text, want := range map[string]string{
		"play.example.org": "ssh -t play.example.org daily", "lab:2222": "ssh -t -p 2222 lab daily", "[::1]:22": "ssh -t ::1 daily",
		"lab:ssh": "", "lab:0": "", "-oProxyCommand=x": "", "a b": "", "": "",
	} {
		address, err := wording.ParseAddress(text)
		if (err != nil) != (want == "") || err == nil && address.SSH("daily") != want {
			t.Errorf("%q gives %q, %v; want %q", text, address.SSH("daily"), err, want)
		}
	}
}
