package term

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/charmbracelet/x/vt"
)

var editCases = []struct{ name, keys, line, echo string }{
	{"plain", "cf\r\n", "cf", "cf"},
	{"both Backspace codes", "\x7fabc\x7f\bf\r", "af", "abc\b \b\b \bf"},
	{"wide and accented letters", "世e\u0301\x7f\x7f\r", "", "世e\u0301\b \b\b \b\b \b"},
	{"Ctrl+W", "a bc \x17d\r", "a d", "a bc \b \b\b \b\b \bd"},
	{"Ctrl+U", "ab\x15c\r", "c", "ab\b \b\b \bc"},
	{"Ctrl+D in a line", "a\x04b\r", "ab", "ab"},
	{"arrows and replies", "a\x1b[D\x1bOA\x1b[?1;2c\x1b]11;rgb:00/00/00\ab\r", "ab", "ab"},
	{"completion", "un\t\r", "undo", "undo"},
	{"no Enter", "cf", "cf", "cf"},
}

func TestLineEditing(t *testing.T) {
	for _, tt := range editCases {
		for _, secret := range []bool{false, true} {
			var out strings.Builder
			prompt := Prompt{Text: "> ", Secret: secret, Complete: func(line string) string { return line + "do" }}
			line, err := reading(strings.NewReader(tt.keys), &out, true).ReadLine(t.Context(), prompt)
			want := "> " + tt.echo + "\r\n"
			if secret {
				want = "> \r\n"
			}
			if line != tt.line || err != nil || out.String() != want {
				t.Errorf("%s: got %q, %v, echoed as %q", tt.name, line, err, out.String())
			}
		}
	}
}

func TestKeysThatEndTheInput(t *testing.T) {
	for _, keys := range []string{"\x03a\r", "ab\x03\r", "\x04a\r", ""} {
		if line, err := reading(strings.NewReader(keys), io.Discard, true).ReadLine(t.Context(), Prompt{}); !errors.Is(err, io.EOF) {
			t.Errorf("%q: got %q, %v", keys, line, err)
		}
	}
	if got, _ := io.ReadAll(reading(strings.NewReader("log\x04more"), io.Discard, true)); string(got) != "log" {
		t.Errorf("Read on a terminal got %q", got)
	}
}

func TestPipedLinesAreNotEchoed(t *testing.T) {
	var out strings.Builder
	reading(strings.NewReader("a\nb"), &out, false).lines(Prompt{Text: "> "})
	if got := out.String(); got != "> \n> \n> \n" {
		t.Errorf("got %q", got)
	}
}

func TestAByteOrderMarkIsNoPartOfALine(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		got := reading(strings.NewReader("\ufeffa\n\ufeffb\n"), io.Discard, terminal).lines(Prompt{})
		if !slices.Equal(got, []string{"a", "b"}) {
			t.Errorf("terminal %t: got %q", terminal, got)
		}
	}
}

func TestCRCRLFEndsOneAnswer(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		c := reading(strings.NewReader("old\r\r\nnew\r\r\n\r\r\nlast\r\r"), io.Discard, terminal)
		got := c.lines(Prompt{Secret: true})
		if !slices.Equal(got, []string{"old", "new", "", "last", ""}) {
			t.Errorf("terminal %t: got %q", terminal, got)
		}
	}
}

func TestBackspaceErasesAcrossAWrappedRow(t *testing.T) {
	const width, prompt = 10, "name --> "
	for _, typed := range []string{"abcdefghijklmnopqrstuvwxyz", "a世界世界世界世界b"} {
		letters := []rune(typed)
		for kept := range letters {
			for _, keys := range []string{typed + strings.Repeat("\x7f", len(letters)-kept), typed + "\x15" + string(letters[:kept])} {
				got, want := vt.NewEmulator(width, 8), vt.NewEmulator(width, 8)
				c := New(t.Context(), Client{In: strings.NewReader(keys + "!\r"), Out: got, Terminal: true, Env: xterm256.Env, Width: width})
				line, _ := c.ReadLine(t.Context(), Prompt{Text: prompt})
				_, _ = want.WriteString(prompt + string(letters[:kept]) + "!")
				if line != string(letters[:kept])+"!" || strings.Join(strings.Fields(got.String()), "|") != strings.Join(strings.Fields(want.String()), "|") {
					t.Fatalf("%q gave %q, shown as\n%s", keys, line, got)
				}
			}
		}
	}
}

func TestADumbTerminalIsShownAWrappedLineAfresh(t *testing.T) {
	var out strings.Builder
	c := New(t.Context(), Client{In: strings.NewReader("abcd\x7f\r"), Out: &out, Terminal: true, Width: 5})
	c.lines(Prompt{Text: "> "})
	if !strings.HasPrefix(out.String(), "> abcd\r\n> abc\r\n") {
		t.Errorf("got %q", out.String())
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\nb\rc\r\n\n\r\r\nlast")
	f.Add(strings.Repeat("a", MaxLine) + "\r\n" + strings.Repeat("a", MaxLine+1) + "\r\nb\n" + strings.Repeat("a", 2*MaxLine))
	for _, tt := range editCases {
		f.Add(tt.keys)
	}
	lineEnd := regexp.MustCompile(`\r\r\n|\r\n|\r|\n`)
	f.Fuzz(func(t *testing.T, text string) {
		want := lineEnd.Split(text, -1)
		if last := len(want) - 1; want[last] == "" {
			want = want[:last]
		}
		for i, line := range want {
			if len(line) > MaxLine {
				want[i] = "(too long)"
			}
		}
		for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got := reading(in, io.Discard, false).lines(Prompt{}); !slices.Equal(got, want) {
				t.Errorf("a pipe gave %q, want %q", got, want)
			}
		}

		var echo strings.Builder
		terminal := reading(strings.NewReader(text), &echo, true)
		defer terminal.Close()
		for _, line := range terminal.lines(Prompt{}) {
			if len(line) > MaxLine || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("a terminal gave %q", line)
			}
		}
		if strings.ContainsFunc(echo.String(), func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\b\r\n", r) }) {
			t.Errorf("the echo is %q", echo.String())
		}
	})
}

func TestALineThatIsCutShortIsTakenUpAgain(t *testing.T) {
	for _, client := range []Client{xterm256, {}} {
		synctest.Test(t, func(t *testing.T) {
			p, news := connect(t, client), errors.New("news")
			p.play(time.Minute, "c", "f\r")
			ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, news)
			defer cancel()
			if _, err := p.ReadLine(ctx, Prompt{Text: "> "}); !errors.Is(err, news) {
				t.Errorf("got %v", err)
			}
			if got := p.lines(Prompt{Text: "> "}); !slices.Equal(got, []string{"cf"}) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestInterrupted(t *testing.T) {
	for _, tt := range []struct {
		name   string
		client Client
		input  string
		cause  error
		left   []string
	}{
		{"a key", xterm256, "qcf\r", ErrInterrupted, []string{"cf"}},
		{"a reply is not a key", xterm256, "\x1b[?1;2c", io.EOF, nil},
		{"an empty line", Client{}, "\r\ncf\n", ErrInterrupted, []string{"cf"}},
		{"a line, which is kept", Client{}, "ab\r\ncf\n", ErrInterrupted, []string{"ab", "cf"}},
		{"the end of a pipe", Client{}, "", nil, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, tt.client)
			ctx, stop := p.Interrupted(t.Context())
			p.play(0, tt.input)
			synctest.Wait()
			cause := context.Cause(ctx)
			stop()
			if left := p.lines(Prompt{}); !errors.Is(cause, tt.cause) || !slices.Equal(left, tt.left) {
				t.Errorf("%s: ended by %v, leaving %q", tt.name, cause, left)
			}
		})
	}
}
