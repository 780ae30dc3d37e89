package rules_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/mtibben/confusables"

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

func TestNoLookAlikeLetterMakesAStaffName(t *testing.T) {
	for _, name := range []string{"teaϲher", "TEAϹHER", "staſſ", "admͺn", "ｔeaϲher", "INSТRUϹTOR"} {
		if _, err := rules.CheckName(name, false); err == nil {
			t.Errorf("%s (%+[1]q) was accepted", name)
		}
	}
	for r := rune(unicode.MaxASCII + 1); r < 0x20000; r++ {
		if !unicode.IsLetter(r) {
			continue
		}
		letter := confusables.Skeleton(string(r))
		for _, staff := range []string{"teacher", "staff", "sysop", "INSTRUCTOR", "Moderator", "gridmatch"} {
			if len(letter) != 1 || !strings.Contains(staff, letter) {
				continue
			}
			name := strings.Replace(staff, letter, string(r), 1)
			if _, err := rules.CheckName(name, false); err == nil {
				t.Errorf("%s (%+[1]q) was accepted", name)
			}
		}
	}
}
