package sshapp_test

import (
	"fmt"
	"image/color"
	"regexp"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

func TestWindowIsClamped(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	srv.play(client.Window(65535, 65535)).WaitFor("104x38")

	s := srv.play(client.Window(0, 0))
	s.WaitFor("80x24")
	for _, size := range []struct {
		width, height int
		want          string
	}{{1024, 1024, "104x38"}, {40, 12, "40x12"}, {1<<32 - 1, 30, "104x30"}, {60, 20, "60x20"}} {
		s.Resize(1, 1)
		s.Resize(size.width, size.height)
		s.WaitFor(size.want)
	}
	// A dimension of 0 is ignored.
	s.Resize(0, 0)
	s.Resize(70, 0)
	s.WaitFor("70x20")
	s.Send("\x1b[8;1024;1024t\x1b[48;50;50;0;0ta")
	s.WaitFor("70x20 keys: [a]")
}

func TestLargerWindowDrawsAndScrolls(t *testing.T) {
	t.Parallel()
	s := serve(t, sshapp.Config{}).play(client.Window(200, 50))
	first := 0
	scroll := func(key string, by, width, height int) {
		t.Helper()
		s.Send(key)
		first += by
		var rows []string
		for y := range height {
			rows = append(rows, numberedRow(first+y, width))
		}
		s.Until(fmt.Sprint("rows from ", first), func() bool { return s.Frame() == strings.Join(rows, "\n") })
	}
	for _, window := range [][2]int{{200, 50}, {150, 60}, {80, 24}, {104, 39}} {
		s.Resize(window[0], window[1])
		width, height := min(window[0], 104), min(window[1], 38)
		scroll("\x1b[6~", +1, width, height)
		scroll("\x1b[6~", +1, width, height)
		scroll("\x1b[5~", -1, width, height)
	}
	s.Send("q")
	wantRestored(t, s, 0, "ended: <nil>")
}

func TestEachTerminalGetsItsOwnColours(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	for _, tt := range []struct {
		term, variable, value string
		want                  color.Color
	}{
		{"xterm-256color", "COLORTERM", "truecolor", ansi.IndexedColor(0)},
		{"xterm-256color", "TMUX", "/tmp/tmux-0/default,1,0", ansi.IndexedColor(0)},
		{"xterm", "CLICOLOR_FORCE", "1", ansi.BasicColor(0)},
		{"xterm-256color", "NO_COLOR", "yes", nil},
		{"vt100", "COLORTERM", "truecolor", nil},
	} {
		style := srv.play(client.Term(tt.term), client.Env(tt.variable, tt.value)).Cell(0, 0).Style
		if got, want := fmt.Sprintf("%T", style.Fg), fmt.Sprintf("%T", tt.want); got != want {
			t.Errorf("%s with %s: the colour is a %s, want %s", tt.term, tt.variable, got, want)
		}
		if style.Attrs&uv.AttrReverse == 0 {
			t.Errorf("%s with %s: reverse video is lost", tt.term, tt.variable)
		}
	}
}

// A reply could come after the session has ended, and be typed at the shell.
func TestTerminalsAreAskedNothing(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	// Strings, queries, and sequences with a prefix or an intermediate byte.
	risky := regexp.MustCompile(`\x1b[\]P_]|\x1b\[[<=>]|\x1b\[[?0-9;]*[ $cnu]`)
	for _, name := range []string{"vt100", "linux", "putty-256color", "xterm-256color", "screen"} {
		s := srv.play(client.Term(name))
		s.Send("aq")
		wantRestored(t, s, 0, "pressed [a]")
		if found := risky.FindString(s.Raw()); found != "" {
			t.Errorf("%s was sent %q", name, found)
		}
	}
}

func TestASplitReplyIsNotTyped(t *testing.T) {
	t.Parallel()
	s := serve(t, sshapp.Config{}).play()
	for _, b := range "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?62;22ca" {
		s.Send(string(b))
	}
	s.WaitFor("keys: [a]")
}

func TestEveryEndingRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name, keys string
		status     int
		want       string
	}{
		{"quit", "aq", 0, "pressed [a]\nended: <nil>"},
		{"end of input", "abc", 0, "pressed [a b c]\nended: EOF"},
		{"suspend is ignored", client.CtrlZ + "a" + client.CtrlC, 0, "pressed [a]\nended: <nil>"},
		{"panic in Update", "aU", 1, "pressed [a]\nended: Something went wrong"},
		{"panic in View", "V", 1, "ended: Something went wrong"},
		{"panic in a command", "W", 1, "ended: Something went wrong"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			srv := serve(t, sshapp.Config{})
			other, s := srv.play(), srv.play()
			s.Send(tt.keys)
			if tt.name == "end of input" {
				s.CloseInput()
			}
			wantRestored(t, s, tt.status, tt.want)
			if tt.status == 1 {
				wantIn(t, srv.logged(), "model_test.go")
			}
			other.Send("z")
			other.WaitFor("keys: [z]")
		})
	}
}

func TestKeysAfterQuitAreKept(t *testing.T) {
	t.Parallel()
	s := serve(t, sshapp.Config{}).dial().Start("twice")
	s.Send("abqcdqef\r" + client.CtrlD)
	wantRestored(t, s, 0, "pressed [a b]\npressed [c d]\n> ef\ngot \"ef\"\n>\nended: EOF")
}

func TestPasteArrivesAsKeys(t *testing.T) {
	t.Parallel()
	s := serve(t, sshapp.Config{}).play()
	s.Send("\x1b[200~ab\r\ncd\n\x1b[201~")
	s.Click(4, 2)
	s.WaitFor("keys: [a b enter c d enter click4,2]")
}

func TestEndlessSequenceCannotSwallowQuit(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	for _, start := range []string{"\x1b]52;c;", "\x1bP1+r", "\x1b[", "\x1b[200~"} {
		s := srv.play(client.Term("linux"))
		s.Send(start + strings.Repeat("1", 2000) + client.CtrlC)
		wantRestored(t, s, 0, "ended: <nil>")
	}
}
