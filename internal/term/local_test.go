//go:build unix

package term

import (
	"bufio"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	xterm "golang.org/x/term"

	"example.org/gridmatch/internal/pty"
)

func TestLocalTerminal(t *testing.T) {
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Skip("there are no ptys here:", err)
	}
	defer keyboard.Close()
	defer time.AfterFunc(30*time.Second, func() { tty.Close() }).Stop()
	screen := bufio.NewReader(keyboard)
	expect := func(text string) {
		for seen := ""; !strings.HasSuffix(seen, text); {
			b, err := screen.ReadByte()
			if err != nil {
				t.Errorf("want %q after %q", text, seen)
				return
			}
			seen += string(b)
		}
	}
	resize := func(width int) {
		_ = pty.Resize(keyboard, width, 10)
		_ = syscall.Kill(os.Getpid(), syscall.SIGWINCH)
	}
	resize(20)
	before, _ := xterm.GetState(int(tty.Fd()))

	done := make(chan struct{})
	go func() {
		defer close(done)
		expect("name: ")
		_, _ = keyboard.WriteString("adx\x7fa\r")
		expect("adx\b \ba\r\n")
		expect("hello\r\n")
		expect("typed:")
		resize(33)
		expect(strings.Repeat("-", 33))
		_, _ = keyboard.WriteString("abq")
	}()
	c := local(t.Context(), tty, tty, tty, []string{"TERM=vt100"})
	defer c.Close()
	name, err := c.ReadLine(t.Context(), Prompt{Text: "name: "})
	if name != "ada" || err != nil {
		t.Errorf("got %q, %v", name, err)
	}
	c.print("hello\n")
	if last, err := c.Run(t.Context(), typist{}); last != (typist{"ab", 33}) || err != nil {
		t.Errorf("got %+v, %v", last, err)
	}
	<-done
	if after, _ := xterm.GetState(int(tty.Fd())); !reflect.DeepEqual(before, after) {
		t.Error("the terminal's settings were not put back")
	}
}
