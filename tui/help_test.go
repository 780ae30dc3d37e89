package tui_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/testkit/client"
)

// wholeHelp pages through the help, from a screen where that has every key.
func wholeHelp(t *testing.T) (help string) {
	p := serve(t).join("otter", client.Window(80, 38))
	p.press("top\r?", "On a leaderboard")
	p.Send("\x1b[H")
	// A page's foot is the last of it to be drawn.
	for _, foot := range []string{"More below: Ask the solver", "More below: In any list", "More below\n"} {
		p.WaitFor(foot)
		help += p.Screen()
		p.Send(" ")
	}
	p.WaitGone("More below")
	return help + p.Screen()
}

// keysInSource finds the names that this package compares keys with.
func keysInSource() (keys []string) {
	comparison := regexp.MustCompile(`(?m)^\s*case ".*:$|(name|keyName\(key\)|key\.String\(\)) [=!]= "[^"]+"|map\[string\](int|engine\.Square)\{.*`)
	for _, file := range must(filepath.Glob("*.go")) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, code := range comparison.FindAllString(string(must(os.ReadFile(file))), -1) {
			for _, quoted := range regexp.MustCompile(`"([^"]+)"`).FindAllStringSubmatch(code, -1) {
				keys = append(keys, quoted[1])
			}
		}
	}
	return keys
}

func TestHelpCoversEveryWordAndKey(t *testing.T) {
	t.Parallel()
	help := wholeHelp(t)
	for _, word := range prompt.Words() {
		if !strings.Contains(help, "  "+word.Usage()+"  ") || !strings.Contains(help, word.Help) {
			t.Errorf("the help lacks %q", word.Usage())
		}
	}
	words := strings.Fields(strings.NewReplacer(",", " ", "pgdn", "pgdown").Replace(strings.ToLower(help)))
	keys := keysInSource()
	if !slices.Contains(keys, "ctrl+z") {
		t.Fatalf("found only the keys %q", keys)
	}
	for _, key := range keys {
		if !slices.Contains(words, key) && strings.Trim(key, "123456789=") != "" { // "a digit", and + without Shift
			t.Errorf("the help lacks the key %q", key)
		}
	}
}

func TestHelpOpensAtTheKeysOfTheScreen(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("heron", 20)
	p := srv.join("otter")
	p.press("top\r?", "Help", "On a leaderboard")
	p.press("q\r"+f1, "Help", "In a replay", "retry this board")
	p.WaitMatch(`\A.*\n\n In a replay`)
	p.press("?"+client.Esc, "Replay of heron's game")
}

func TestHelpAtTheBoardNamesWhatIsBelowAndLeavesOutOtherScreens(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press(f1, "More below: Choose a game, Play others")
	p.press(" ", "More below: Ask the solver")
	p.press("\x1b[F", "While typing", "? shows that screen's keys")
}
