package rules_test

import (
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/internal/rules"
)

func TestAPatternHasOnlyTwoWildcards(t *testing.T) {
	names := []string{"Ada", "a_a", "Zoë", "STRAßE"}
	for pattern, want := range map[rules.Pattern]string{
		"": "Ada a_a Zoë STRAßE", "*": "Ada a_a Zoë STRAßE", "A?A": "Ada a_a", "a_*": "a_a", "ZOE\u0308*": "Zoë", "zo?": "Zoë", "*sse": "STRAßE",
		"[a-z]*": "", `*\`: "", "%*": "", "*\x00\xff": "",
	} {
		matches := pattern.Matcher()
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matches(name) })
		if strings.Join(got, " ") != want {
			t.Errorf("%q matches %q, want %s", pattern, got, want)
		}
	}
}
