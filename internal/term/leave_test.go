package term

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
)

func TestAClientNeedNotWaitForWorkThatIsStuck(t *testing.T) {
	const work = 4 * time.Second
	for _, fullScreen := range []bool{false, true} {
		for _, tt := range []struct {
			name  string
			leave func(p *pipe, end context.CancelCauseFunc)
			told  string
		}{
			{"a restart", func(_ *pipe, end context.CancelCauseFunc) { end(ErrRestarting) }, "The server is restarting.\r\nGoodbye."},
			{"Ctrl+C behind other keys", func(p *pipe, _ context.CancelCauseFunc) { p.send("bc\r"); p.send("\x03") }, "Goodbye."},
		} {
			synctest.Test(t, func(t *testing.T) {
				client, dismissed := xterm256, make(chan string, 1)
				var p *pipe
				client.Dismiss = func() { dismissed <- p.output() }
				p = connect(t, client)
				ctx, end := context.WithCancelCause(t.Context())
				defer end(nil)
				began, jobs, returned := time.Now(), 0, make(chan struct{})
				job := func(string) {
					jobs++
					time.Sleep(work)
				}
				go func() {
					defer close(returned)
					if fullScreen {
						_, _ = p.Run(ctx, hooked{before: job})
						return
					}
					for line, err := p.ReadLine(ctx, Prompt{}); err == nil; line, err = p.ReadLine(ctx, Prompt{}) {
						p.Await(ctx, func() { job(line) })
					}
				}()
				p.press("\r")
				tt.leave(p, end)
				output := <-dismissed
				_, afterwards, restored := strings.Cut(output, ansi.ResetModeAltScreenSaveCursor+ansi.ShowCursor)
				if !fullScreen {
					afterwards, restored = output, true
				}
				if time.Since(began) > workPatience || !restored || !strings.Contains(afterwards, tt.told) {
					t.Errorf("%s: let go after %v with %q", tt.name, time.Since(began), output)
				}
				<-returned
				if time.Since(began) != work || jobs != 1 {
					t.Errorf("%s: returned after %v and %d jobs, want the one job to finish", tt.name, time.Since(began), jobs)
				}
			})
		}
	}
}

func TestCtrlCWaitsItsTurnBehindWorkThatIsMoving(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := xterm256
		client.Dismiss = func() { t.Error("the client was let go early") }
		p := connect(t, client)
		p.play(0, "abcdefgh\x03")
		last, err := p.Run(t.Context(), hooked{before: func(string) { time.Sleep(workPatience / 3) }})
		if last.(hooked).text != "abcdefgh" || err != nil {
			t.Errorf("got %q, %v", last.(hooked).text, err)
		}
	})
}

func TestABlockedWriteGivesUpOnceTheSessionMustEnd(t *testing.T) {
	for name, write := range map[string]func(context.Context, *pipe){
		"Run":      func(ctx context.Context, p *pipe) { _, _ = p.Run(ctx, typist{}) },
		"ReadLine": func(ctx context.Context, p *pipe) { _, _ = p.ReadLine(ctx, Prompt{Text: "> "}) },
		"Write": func(ctx context.Context, p *pipe) {
			p.WriteUntil(ctx)
			p.print("board")
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := xterm256
			var hangUp func()
			client.Hangup = func() { hangUp() }
			p := connect(t, client)
			hangUp = p.stopReading()
			ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, errors.New("banned"))
			defer cancel()
			began := time.Now()
			write(ctx, p)
			if time.Since(began) != time.Minute+writePatience {
				t.Errorf("%s gave up after %v", name, time.Since(began))
			}
		})
	}
}

var exits = []string{"x", "exit", "q", "quit"}

func TestDropTypeahead(t *testing.T) {
	for _, tt := range []struct {
		name     string
		terminal bool
		ahead    string
		count    int
		left     []string
	}{
		{"nothing", true, "", 0, nil},
		{"piped moves", false, "ab\r\ncd\n\nef\r\r\n", 4, nil},
		{"a piped way out", false, "ab\n Quit \ncd\n", 1, []string{" Quit ", "cd"}},
		{"half a piped line", false, "ab\nc", 1, []string{"c"}},
		{"typed moves", true, "ab\r\ncd\rx\r", 2, []string{"x"}},
		{"a word that starts like a way out", true, "xa\rexits\r", 2, nil},
		{"a corrected way out", true, "ab\rxx\x7f\r", 1, []string{"x"}},
		{"arrows, clicks and undo", true, "\x1b[C\t\r\x1a\x1b[<0;5;3M\x1b[<0;5;3m q\r", 3, []string{"q"}},
		{"half a typed line", true, "ab\r\x1b[Cex", 1, []string{"ex"}},
		{"Ctrl+C", true, "ab\rc\x03d\r", 1, nil},
		{"Ctrl+D", true, "ab\r\x04d\r", 1, nil},
	} {
		c := reading(strings.NewReader("first\r\n"+tt.ahead), io.Discard, tt.terminal)
		_, _ = c.ReadLine(t.Context(), Prompt{})
		count := c.DropTypeahead(exits)
		left := c.lines(Prompt{})
		if count != tt.count || !slices.Equal(left, tt.left) {
			t.Errorf("%s: dropped %d and left %q", tt.name, count, left)
		}
	}
}

func TestAModelCanDropKeysThatCameWhileItWorked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, dropped := connect(t, xterm256), 0
		p.play(100*time.Millisecond, "!", "ab\r", "cd\r", "\t\r", "x\r")
		last, _ := p.Run(t.Context(), hooked{before: func(key string) {
			if key == "!" {
				time.Sleep(4 * time.Second)
				dropped = p.DropTypeahead(exits)
			}
		}})
		if dropped != 3 || last.(hooked).text != "!x" {
			t.Errorf("dropped %d, and the model got %q", dropped, last.(hooked).text)
		}
	})
}
