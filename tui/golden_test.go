package tui_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
)

var update = flag.Bool("update", false, "write the golden screens instead of checking them")

// terminals are those that have golden screens, each in a folder of testdata.
var terminals = map[string][]client.Option{
	"48x24":          {client.Window(48, 24)},
	"80x24":          nil,
	"104x38-unicode": {client.Window(104, 38), utf8Locale},
}

var (
	gameID        = regexp.MustCompile(`\b[0-9A-Z]{8}\b`)
	alsoOnline    = regexp.MustCompile(`Also online +\d+(\n.*?) {2}(?:[a-z\d-]+, )*[a-z\d-]+(\n)`)
	trailingSpace = regexp.MustCompile(`(?m) +$`)
	signInCode    = regexp.MustCompile(`\b[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}\b`)
)

// masked hides what is random, and who else is online, which is news that comes late.
func masked(screen string) string {
	screen = alsoOnline.ReplaceAllString(screen, "$1$2")
	screen = trailingSpace.ReplaceAllString(screen, "")
	return signInCode.ReplaceAllString(gameID.ReplaceAllString(screen, "XXXXXXXX"), "XXXX-XXXX-XXXX") + "\n"
}

// settle is for recording a screen, when there is nothing yet to compare it with.
func (p player) settle() {
	for seen := -1; seen != len(p.Raw()); time.Sleep(200 * time.Millisecond) {
		seen = len(p.Raw())
	}
}

func TestGoldenScreens(t *testing.T) {
	t.Parallel()
	for name, opts := range terminals {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tour(t, "", opts, func(view string, p player) {
				path := filepath.Join("testdata", name, view+".txt")
				if *update {
					p.settle()
					write(t, path, masked(p.Screen()))
				}
				want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", "")
				p.Until(path+", which -update rewrites:\n"+want, func() bool { return masked(p.Screen()) == want })
			})
		})
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
