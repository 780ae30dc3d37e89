package rules_test

import (
	"strings"
	"testing"

	"example.org/gridmatch/internal/rules"
)

func TestWhatANameMayHold(t *testing.T) {
	for name, valid := range map[string]bool{
		"ab": true, "cs102-ada": true, "a.b_c": true, "李明": true, "Zoe\u0308": true, "नमस्ते": true, "007": true, strings.Repeat("é", 32): true,
		"a": false, strings.Repeat("é", 33): false, "-ab": false, "ab.": false, "a b": false, "a\x1b[2J": false, "a\u202eb": false,
		"a\u200bb": false, "\u3164\u3164": false, "a\u0301\u0302\u0303\u0304\u0305": false, "GUEST": false, "a*": false, "a\xff": false,
	} {
		if _, err := rules.CheckName(name, false); (err == nil) != valid {
			t.Errorf("%q: got %v, want valid: %t", name, err, valid)
		}
	}
}
