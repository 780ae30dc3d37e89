package sshapp_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	conn := serve(t, sshapp.Config{}).dial()
	want := client.Result{Stdout: `["a b" "" "c" "" "cs102-*" "#1"]` + "\n", Stderr: "and an error\n", Status: 3}
	if got := conn.Run(`args 'a b' '' "c" "" cs102-* #1`); got != want {
		t.Errorf("got %+v", got)
	}
	want = client.Result{Stdout: "[]\r\n", Stderr: "and an error\r\n", Status: 3}
	if got := conn.Run("args", client.Term("xterm")); got != want {
		t.Errorf("on a terminal, got %+v", got)
	}
	for command, message := range map[string]string{
		"mosh-server 'new' '-c' '256'":                "mosh is not supported",
		"sh -c 'printf x' ; /usr/bin/mosh-server new": "mosh is not supported",
		"args 'a":                 "ends inside a quote",
		`args \`:                  "with a backslash",
		strings.Repeat("a", 5000): "longer than 4096 bytes",
	} {
		if got := conn.Run(command); got.Status != 2 || !strings.Contains(got.Stderr, message) {
			t.Errorf("%.20s: got %+v", command, got)
		}
	}
}

func TestLineLimit(t *testing.T) {
	t.Parallel()
	conn := serve(t, sshapp.Config{}).dial()
	longest := strings.Repeat("a", 1024)
	input := client.Stdin(longest + "\n" + longest + "b\n" + strings.Repeat(longest, 5) + "\r\nlast")
	for _, terminal := range []client.Option{client.NoPty(), client.Term("dumb")} {
		got := conn.Run("lines", input, terminal).Stdout
		if strings.Count(got, "got ") != 2 || strings.Count(got, "Error: that line is longer than 1,024 bytes") != 2 {
			t.Errorf("want two lines and two errors in:\n%s", got)
		}
		wantIn(t, got, `got "`+longest+`"`)
		wantIn(t, got, `got "last"`)
	}
}

func TestInputRateIsSharedAndDropsNothing(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		line string
		each int // two sessions together are a second past the burst
	}{
		"lines": {"a\n", 1050},
		"bytes": {strings.Repeat("a", 1023) + "\n", 36},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			conn, began := serve(t, sshapp.Config{}).dial(), time.Now()
			for range 2 {
				got := conn.Run("lines", client.Stdin(strings.Repeat(tt.line, tt.each)))
				if n := strings.Count(got.Stdout, "got "); n != tt.each {
					t.Errorf("%d lines of %d arrived", n, tt.each)
				}
			}
			if took := time.Since(began); took < 900*time.Millisecond {
				t.Errorf("the input was not slowed: it took %v", took)
			}
		})
	}
}

func TestALargeFileIsReadWhole(t *testing.T) {
	t.Parallel()
	got := serve(t, sshapp.Config{}).run("count", client.Stdin(strings.Repeat(strings.Repeat("a", 255)+"\n", 1<<16)))
	wantIn(t, got.Stdout, "16777216\n")
}

func TestEndlessLineHarmsNobody(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	session := must(srv.dial().SSH.NewSession())
	session.Stdin = strings.NewReader(strings.Repeat("a", 10<<20))
	output := must(session.StdoutPipe())
	if err := session.Start("lines"); err != nil {
		t.Fatal(err)
	}
	want := "> \nError: that line is longer than 1,024 bytes\n> "
	got := make([]byte, len(want))
	must(io.ReadFull(output, got))
	wantIn(t, string(got), want)

	other := srv.play()
	other.Send("a")
	other.WaitFor("keys: [a]")
}

func TestIdleLimit(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{IdleTimeout: 2 * time.Second})
	watcher := srv.dial().Start("watch")
	watcher.WaitFor("watching")
	lines, file := srv.dial().Start("lines", client.NoPty()), srv.dial().Start("count", client.NoPty())

	// Keepalives, focus reports and resizes are not key presses.
	conn := srv.dial()
	screen := conn.Shell()
	screen.Send("\x1b[I")
	screen.Resize(81, 24)
	eventually(t, "the idle limit", func() bool {
		_, _, _ = conn.SSH.SendRequest("keepalive@openssh.com", true, nil)
		return screen.Ended()
	})
	wantIn(t, screen.Transcript(), "1s left")
	wantRestored(t, screen, 0, "ended: No key was pressed")

	lines.Expect("> \nAre you still there? With no input, this session ends in 1 s.\n> \nended: No key was pressed")
	file.Wait()
	watcher.Send("a")
	watcher.Expect("interrupted\n> ")
}

func TestClosedChannelEndsItsSession(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	conn := srv.dial()
	for _, command := range []string{"", "lines", "count", "hold", "watch"} {
		s := conn.Start(command)
		srv.waitForSessions(1)
		s.Close()
		srv.waitForSessions(0)
	}
}

func TestResizesNeverBlock(t *testing.T) {
	t.Parallel()
	session := must(serve(t, sshapp.Config{}).dial().SSH.NewSession())
	resize := func() {
		for i := range 100 {
			_ = session.WindowChange(i, i)
		}
	}
	resize()
	if err := session.RequestPty("xterm", 24, 80, nil); err != nil {
		t.Fatal(err)
	}
	resize()
	if err := session.Start("hold"); err != nil {
		t.Fatal(err)
	}
	resize()
	if _, err := session.SendRequest("still-there", true, nil); err != nil {
		t.Error(err)
	}
}
