package render_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"example.org/gridmatch/internal/term/render"
)

// The emulator would give a cell to a direction mark, which no terminal does.
var noMarks = strings.NewReplacer("\u200e", "", "\u2068", "", "\u2069", "")

// Terminals are made to disagree with us by changing names on their way there.
var terminals = map[string]*strings.Replacer{
	"agrees":   nil,
	"wider":    strings.NewReplacer("த", "ＴＴ", "மி", "ＭＭ", "ｶﾞ", "ＫＫ", "ש", "Ｓ", "é", "Ｅ", "👍🏽", "ＵＵ"),
	"narrower": strings.NewReplacer("மி", "", "ｷﾞ", "", "世", "s", "界", "k", "é", "", "لا", "l"),
}

func newEmulator(width, height int) *vt.Emulator {
	e := vt.NewEmulator(width, height)
	e.SetScrollbackSize(1)
	return e
}

// drawPlainly is the oracle: it clears the screen and writes each line whole.
func drawPlainly(e *vt.Emulator, f render.Frame) {
	text := ansi.ResetStyle + ansi.EraseEntireScreen
	for y, line := range f.Rows {
		if y < f.Area.Height {
			text += ansi.CursorPosition(f.Area.Left+1, f.Area.Top+y+1) + ansi.Truncate(noMarks.Replace(line), f.Area.Width, "")
		}
	}
	_, _ = e.WriteString(text)
}

// sameCell allows for the colours that a terminal lacks.
func sameCell(got, exact *uv.Cell, profile colorprofile.Profile) bool {
	want := *cmp.Or(exact, &uv.EmptyCell)
	want.Style = uv.ConvertStyle(want.Style, profile)
	return cmp.Or(got, &uv.EmptyCell).Equal(&want)
}

func TestTheScreenEqualsEachFrame(t *testing.T) {
	profiles := []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII}
	for name, distort := range terminals {
		for seed, profile := range profiles {
			t.Run(fmt.Sprint(name, " ", profile), func(t *testing.T) {
				t.Parallel()
				random, renderer := rand.New(rand.NewPCG(uint64(seed), uint64(len(name)))), render.New(profile)
				got, want := newEmulator(1, 1), newEmulator(1, 1)
				frame := frameOf("")
				var content sketch
				for i := range 600 {
					if i%20 == 0 {
						a := render.Area{Left: random.IntN(2) * 5, Top: random.IntN(3), Width: 1 + random.IntN(40), Height: 1 + random.IntN(8)}
						got.Resize(a.Width+2*a.Left, a.Height+2*a.Top)
						want.Resize(got.Width(), got.Height())
						frame.Area = a
						renderer.Forget()
					}
					content = content.change(random)
					content = content[:min(len(content), 9)]
					before := frame.Rows
					frame.Rows = strings.Split(content.String(), "\n")
					sent := string(renderer.Draw(nil, frame))
					received := noMarks.Replace(sent)
					if distort != nil {
						received = distort.Replace(received)
					}
					_, _ = got.WriteString(received)
					drawPlainly(want, frame)

					for y := range got.Height() {
						for x := range got.Width() {
							excused := distort != nil && content.isName(x-frame.Area.Left, y-frame.Area.Top, frame.Area.Width)
							if !excused && !sameCell(got.CellAt(x, y), want.CellAt(x, y), profile) {
								t.Fatalf("frame %d in %+v has %+v at %d,%d, want %+v\nfrom %q\nto   %q\nsent %q",
									i, frame.Area, got.CellAt(x, y), x, y, want.CellAt(x, y), before, frame.Rows, sent)
							}
						}
					}
				}
			})
		}
	}
}

var standard = render.Area{Width: 80, Height: 24}

func frameOf(content string) render.Frame {
	return render.Frame{Rows: strings.Split(content, "\n"), Area: standard}
}

func change(from, to string) string {
	r := render.New(colorprofile.ANSI256)
	r.Draw(nil, frameOf(from))
	return string(r.Draw(nil, frameOf(to)))
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	for _, tt := range []struct{ name, from, to, want string }{
		{"nothing", "a\n\x1b[1mb", "a\n\x1b[1mb", ""},
		{"one letter", "top\nabcdef\nend", "top\nabXdef\nend", "\x1b[2;3HX"},
		{"letters close together", "abcdef\nend", "aXcXef\nend", "\x1b[1;2HXcX"},
		{"a style", "abc\nend", "a\x1b[1;38;5;99mb\x1b[mc\nend", "\x1b[1;2H\x1b[1;38;5;99mb"},
		{"a shorter line", "abcdef\nend", "ab\nend", "\x1b[1;3H\x1b[K"},
		{"a board beside a name", "# " + tamil + "  12\nend", "@ " + tamil + "  12\nend", "\x1b[1;1H@"},
	} {
		got := change(tt.from, tt.to)
		if got != tt.want {
			t.Errorf("%s: sent %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestNamesAreSentWholeWithTheirDirectionMarks(t *testing.T) {
	for _, name := range []string{tamil, katakana, hebrew, arabic} {
		for _, line := range []string{name + "    12", "1 \x1b[1m" + name + "\x1b[m    12"} {
			got := ansi.Strip(change("", line))
			if !strings.Contains(got, name) {
				t.Errorf("%q was sent as %q", line, got)
			}
		}
	}
}

func TestAWiderNameMayUseItsPadding(t *testing.T) {
	e := newEmulator(80, 24)
	_, _ = e.WriteString(strings.ReplaceAll(change("", "1 é      12"), "é", "wider"))
	got, _, _ := strings.Cut(e.String(), "\n")
	if strings.TrimSpace(got) != "1 wider  12" {
		t.Errorf("got %q", got)
	}
}

func FuzzNothingInAFrameIsObeyedButItsStyle(f *testing.F) {
	f.Add("a\x1b]0;title\ab\x1b[2J\x1b[?1049l\r\b\t\u009b1m\xff\x1b", "\u0301\x1b[38;5m\x1b[4:3m\x1bP+q\n\xe2\x94")
	f.Add("0\xf0\x1f", "é\xf0\x1b[H") // half a character, and then a control
	f.Fuzz(func(t *testing.T, from, to string) {
		for sent := change(from, to) + change(to, from); sent != ""; {
			part, _, n, _ := ansi.DecodeSequence(sent, ansi.NormalState, nil)
			sent = sent[n:]
			ours := part == ansi.SetModeAutoWrap || part == ansi.ResetModeAutoWrap ||
				strings.HasPrefix(part, "\x1b[") && strings.ContainsAny(part[n-1:], "mHCDK")
			if !ours && (part[0] < ' ' || part[0] == 0x7f || strings.ContainsRune(part, 0x9b)) {
				t.Fatalf("sent %q", part)
			}
		}
	})
}

func TestCloseUnsetsEveryMode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		e, set := newEmulator(80, 24), map[ansi.Mode]bool{}
		e.SetCallbacks(vt.Callbacks{
			EnableMode:  func(mode ansi.Mode) { set[mode] = true },
			DisableMode: func(mode ansi.Mode) { set[mode] = false },
		})
		r := render.New(colorprofile.ANSI)
		for range 1 + random.IntN(4) {
			_, _ = e.Write(r.Draw(nil, render.Frame{Rows: []string{"\x1b[1;31m" + pick(random, names)}, Area: standard, Mouse: tea.MouseMode(random.IntN(3))}))
		}
		_, _ = e.Write(r.Close(nil))
		for mode, on := range set {
			if on != (mode == ansi.ModeAutoWrap || mode == ansi.ModeTextCursorEnable) {
				t.Fatalf("mode %d is left %t", mode.Mode(), on)
			}
		}
		_, _ = e.WriteString("\x1b[H$")
		if !e.CellAt(0, 0).Style.IsZero() {
			t.Fatalf("the style is left as %+v", e.CellAt(0, 0).Style)
		}
	}
}
