package term

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var keyCases = []struct{ name, bytes, want string }{
	{"letters", "cF ×é世", "c F space × é 世"},
	{"cursor keys", "\x1b[A\x1b[B\x1b[C\x1b[D\x1b[Z", "up down right left shift+tab"},
	{"application cursor keys", "\x1bOA\x1bOB\x1bOC\x1bOD", "up down right left"},
	{"application keypad", "\x1bOp\x1bOy\x1bOm\x1bOl\x1bOM", "0 9 - , enter"},
	{"function keys", "\x1bOP\x1b[15~\x1b[1;2Q\x1b[3~", "f1 f5 shift+f2 delete"},
	{"Linux console", "\x1b[[A\x1b[[Ea", "f1 f5 a"},
	{"rxvt", "\x1b[3$a\x1b[11^", "shift+delete a ctrl+f1"},
	{"both Backspace codes", "\x7f\b", "backspace backspace"},
	{"line ends", "a\rb\nc\r\n\r\x00\n", "a enter b enter c enter enter enter"},
	{"focus reports", "\x1b[Ia\x1b[O", "a"},
	{"replies", "\x1b[?62;22c\x1b[?2026;2$y\x1b[4;2$y\x1b[1;1R\x1b[?1u\x1bP>|tmux\x1b\\\x1b_Gi=1;OK\x1b\\a", "a"},
	{"background colour", "\x1b]11;rgb:ffff/0000/0000\a\x1b]11;rgb:00/00/ff\x1b\\\x1b]11;x\aa", "a"},
	{"sizes", "\x1b[8;1024;1024t\x1b[48;9;9;0;0ta", "a"},
	{"SGR mouse", "\x1b[<0;5;3M\x1b[<0;5;3m", "click4,2"},
	{"X10 mouse", "\x1b[M %#\x1b[M \xc3\xa9\x1b[M \x00!a", "click4,2 click162,136 a"},
	{"bracketed paste", "\x1b[200~ab\r\ncd\x1b[201~", "a b enter c d"},
	{"Esc and then more", "\x1b\x1b[A\x1bab\x1b\r\x1b", "esc up esc a b esc enter esc"},
	{"a sequence that is broken off", "\x1b[1;\r\x1b]0;title\x03\x1b[\x1b[A\x1bO\r", "enter ctrl+c up enter"},
	{"bytes that are not text", "\xef\xbb\xbfa\xff\xc3b\u009b\u202e\xe9", "a \ufffd \ufffd b \ufffd"},
	{"letters with no shape", "\u200c\ufffd", "\u200c \ufffd"},
	{"an overlong string", "\x1b]11;" + strings.Repeat("x", 700) + "\x1b\\a", "a"},
	{"overlong parameters", "\x1b[" + strings.Repeat("1;", 400) + "Aa", "a"},
}

func TestKeysHoweverTheyAreSplit(t *testing.T) {
	for _, tt := range keyCases {
		t.Run(tt.name, func(t *testing.T) {
			splits := [][]string{{tt.bytes}, nil}
			for i := range len(tt.bytes) {
				splits[1] = append(splits[1], tt.bytes[i:i+1])
			}
			for _, packets := range splits {
				synctest.Test(t, func(t *testing.T) {
					p := connect(t, xterm256)
					p.play(10*time.Millisecond, packets...)
					if got := p.events(); got != tt.want {
						t.Errorf("in %d packets: got %q, want %q", len(packets), got, tt.want)
					}
				})
			}
		})
	}
}

func TestKeysThatDependOnTime(t *testing.T) {
	const late, never = 400 * time.Millisecond, 5 * time.Second
	for _, tt := range []struct {
		gap     time.Duration
		packets []string
		want    string
	}{
		{late, []string{"\x1b", "a"}, "esc a"},
		{late, []string{"\x1bx", "a"}, "a"}, // Alt+X
		{late, []string{"\x1b", "[A", "\x1b", "OB"}, "esc up esc down"},
		{late, []string{"\x1b", "]11;rgb:00/00/00\a"}, "esc"},
		{late, []string{"\x1b]11;rgb:00/", "00/00\x1b", "\\a"}, "a"},
		{late, []string{"\x1b[", "A", "\xc3", "\xa9"}, "up é"},
		{never, []string{"\x1b", "["}, "esc ["},
		{never, []string{"\x1b]52;" + strings.Repeat("x", 100_000), "a"}, "a"},
		{never, []string{"\x1b[", "a", "\xc3", "b"}, "a \ufffd b"},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, xterm256)
			p.play(tt.gap, tt.packets...)
			if got := p.events(); got != tt.want {
				t.Errorf("%.30q: got %q, want %q", tt.packets, got, tt.want)
			}
		})
	}
}

// A meter notes the most that a Console held when it came back for more.
type meter struct {
	console *Console
	most    int
}

func (m *meter) Write(p []byte) (int, error) {
	m.most = max(m.most, cap(m.console.in.pending))
	return len(p), nil
}

func TestEndlessInputIsHeldInBoundedMemory(t *testing.T) {
	for _, start := range []string{"", "\x1b]52;", "\x1b["} {
		for _, terminal := range []bool{false, true} {
			var m meter
			m.console = reading(strings.NewReader(start+strings.Repeat("1", 200_000)+"\rnext\r"), &m, terminal)
			if lines := m.console.lines(Prompt{Text: ">"}); len(lines) != 2 || lines[1] != "next" || m.most > 4*largestBuffer {
				t.Errorf("after %q: got %q, holding %d bytes", start, lines, m.most)
			}
		}
	}
}

// Whatever came before, a pause and then a key give that key.
func FuzzKeys(f *testing.F) {
	for i, tt := range keyCases {
		f.Add(tt.bytes, uint(i))
	}
	f.Fuzz(func(t *testing.T, bytes string, cut uint) {
		synctest.Test(t, func(t *testing.T) {
			p, cut := connect(t, xterm256), cut%uint(len(bytes)+1)
			go func() {
				p.send(bytes[:cut])
				p.send(bytes[cut:])
				time.Sleep(2 * sequencePatience)
				p.play(0, "q")
			}()
			if got := p.events(); got != "q" && !strings.HasSuffix(got, " q") {
				t.Errorf("got %q", got)
			}
		})
		if got := reading(strings.NewReader(bytes+"\x03"), io.Discard, true).events(); !strings.HasSuffix(got, "ctrl+c") {
			t.Errorf("Ctrl+C was swallowed: got %q", got)
		}
	})
}
