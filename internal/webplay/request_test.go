package webplay

import (
	"strings"
	"testing"
	"unicode"

	"example.org/gridmatch/internal/action"
)

func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		`{"do":"move","text":"cf","game":"7KQ2M9XD","events":3}`, `{"do":"duel","number":9}`, `{"do":"try","text":"7KQ2M9XD","number":-1}`,
		`{"do":"size","text":"99x99"}`, `{"do":"join","text":"\u001b"}`, `{"do":"name","text":"\ud800"}`, `null`, `{"do":`, "\xff",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		switch a := parseRequest(text).action().(type) {
		case action.Invalid:
			if why := refusal(a.Err); why == "" || len(why) > 300 || strings.ContainsFunc(why, unicode.IsControl) {
				t.Errorf("%q is refused with %q", text, why)
			}
		case action.Meant:
			if a.Action == nil || len(text) > longestRequest {
				t.Errorf("%q is taken for %#v", text, a.Action)
			}
		default:
			t.Errorf("%q is a %T, which could be played twice", text, a)
		}
	})
}
