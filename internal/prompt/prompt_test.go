package prompt_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
)

var clock = rules.Clock{Source: func() time.Time { return time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC) }, Zone: time.UTC}

func TestLinesBecomeActions(t *testing.T) {
	cf, large := action.Move{At: engine.Square{Row: 2, Col: 5}}, engine.Size{Rows: 8, Cols: 10}
	for line, want := range map[string]action.Action{
		"cf": cf, " CF ": cf, "c f": cf, "(c, f)": cf, "ｃｆ": cf,
		"": action.None{}, "U": action.Undo{}, "r": action.Reset{}, "Quit": action.Exit{},
		"size 8×10":            action.Size{Size: large},
		"daily yesterday 8x10": action.Daily{Daily: rules.Daily{Day: "2027-01-04", Size: large}},
		"puzzle Rated":         action.Puzzle{Rated: true},
		"race public 8x10":     action.Race{Size: large, Public: true},
		"duel 3":               action.Duel{Level: 3},
		"try 4":                action.Try{Move: 4},
		"watch ada list":       action.Watch{Name: "ada", List: true},
		"name Ａda":             action.Rename{Name: "Ａda"},
		"help Form":            action.Show{What: event.HelpScreen{Topic: "form"}},
		"top puzzles":          action.Show{What: event.RatingsScreen{}},
	} {
		if got := prompt.Parse(line, event.Ask{}, clock); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, want %#v", line, got, want)
		}
	}
}

func TestWhatWasAskedDecidesWhatALineMeans(t *testing.T) {
	for _, c := range []struct {
		ask  event.Wanted
		line string
		want action.Action
	}{
		{event.NextPuzzle, "", action.Puzzle{}},
		{event.APuzzleMove, "", action.None{}},
		{event.Password, "undo", action.Answer{Text: "undo"}},
		{event.WhetherToAbandon, " Yes", action.Answer{Text: " Yes", Yes: true}},
	} {
		if got := prompt.Parse(c.line, event.Ask{For: c.ask}, clock); got != c.want {
			t.Errorf("%q: got %#v, want %#v", c.line, got, c.want)
		}
	}
}

func TestASlipIsNamed(t *testing.T) {
	for line, cause := range map[string]string{
		"c5":                "columns are letters, try cf",
		"3,5":               "rows and columns are letters",
		"c":                 "only a row",
		"aa bb":             "several moves",
		"8x10":              "type size 8x10",
		"7KQ2-M9XD-4QH7":    "type login before it",
		"reivew":            "did you mean review?",
		"who":               "did you mean whoami?",
		"udno":              `unknown word "udno": type ? for help`,
		"exot":              `unknown word "exot": type ? for help`,
		"invite":            `unknown word "invite": type ? for help`,
		"сф":                "switch your keyboard to Latin letters",
		"undo 2":            "takes nothing after it",
		"size":              "type size SIZE",
		"size 7x7":          "they are 6x8, 8x10",
		"board aaa/b":       "ragged",
		"board aaa/b.b":     "floating",
		"board a.a/a.a/a.a": "gap between columns",
		"replay nope":       "not a game ID",
		"top yesterday":     "top does not know",
		"puzzle hard":       "puzzle rated",
		"help me":           "there is no help on",
		"try 0":             "the first is 1",
	} {
		invalid, refused := prompt.Parse(line, event.Ask{}, clock).(action.Invalid)
		if !refused || !strings.Contains(invalid.Err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", line, invalid.Err, cause)
		}
	}
}

func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"": "", "da": "daily ", "LAD": "ladder", "log": "log", "logo": "logout", "size 1": "size 1", "size 14": "size 14x16", "top 6x8 w": "top 6x8 week", "zz": "zz",
	} {
		if got := prompt.Complete(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestNoWordIsAMoveAndHelpExplainsEach(t *testing.T) {
	for _, word := range prompt.Words() {
		for _, name := range word.Names {
			if _, isMove := prompt.ParseMove(name); isMove || len(prompt.Explain(name)) == 0 {
				t.Errorf("%s would be played, or has no help", name)
			}
		}
	}
}
