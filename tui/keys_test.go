package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
)

// keysInSource finds the names that this package compares keys with.
func keysInSource(t *testing.T) (keys []string) {
	comparison := regexp.MustCompile(`(?m)^\s*case ".*:$|(name|keyName\(key\)|key\.String\(\)) [=!]= "[^"]+"|map\[string\](int|engine\.Square)\{.*`)
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range comparison.FindAllString(string(source), -1) {
			for _, quoted := range regexp.MustCompile(`"([^"]+)"`).FindAllStringSubmatch(code, -1) {
				keys = append(keys, quoted[1])
			}
		}
	}
	return keys
}

func TestHelpCoversEveryWordAndKey(t *testing.T) {
	t.Parallel()
	lines, _ := (&helpScreen{allKeys: true}).lines(display{look: newLook(lookKey{theme: rules.NoTheme}), width: 200})
	help := ansi.Strip(strings.Join(lines, "\n"))
	for _, word := range prompt.Words() {
		if !strings.Contains(help, "  "+word.Usage()+"  ") || !strings.Contains(help, word.Help) {
			t.Errorf("the help lacks %q", word.Usage())
		}
	}
	words := strings.Fields(strings.NewReplacer(",", " ", "pgdn", "pgdown").Replace(strings.ToLower(help)))
	keys := keysInSource(t)
	if !slices.Contains(keys, "ctrl+z") {
		t.Fatalf("found only the keys %q", keys)
	}
	for _, key := range keys {
		if !slices.Contains(words, key) && strings.Trim(key, "123456789=") != "" { // "a digit", and + without Shift
			t.Errorf("the help lacks the key %q", key)
		}
	}
}
