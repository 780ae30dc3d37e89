package term

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestRate(t *testing.T) {
	for _, tt := range []struct {
		line  string
		count int
		takes time.Duration
	}{
		{"cf\r", 2000, 0},
		{"cf\r\n", 3000, 10 * time.Second},
		{strings.Repeat("a", 1023) + "\n", 64, 0},
		{strings.Repeat("a", 1023) + "\n", 64 + 16, 2 * time.Second},
	} {
		for _, terminal := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				p, began := connect(t, Client{Terminal: terminal, Rate: NewRate()}), time.Now()
				p.play(0, strings.Repeat(tt.line, tt.count))
				got := len(p.lines(Prompt{}))
				if took := time.Since(began); got != tt.count || (took-tt.takes).Abs() > 2*shortestPause {
					t.Errorf("%d of %d lines came in %v, want %v", got, tt.count, took, tt.takes)
				}
			})
		}
	}
}

func TestFileRate(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		takes      time.Duration
	}{
		{"a class list of 4 MiB", strings.Repeat(strings.Repeat("a", 63)+"\n", 1<<16), 0},
		{"a log of 16 MiB", strings.Repeat(strings.Repeat("a", 255)+"\n", 1<<16), 0},
		{"1 MiB of blank lines", strings.Repeat("\n", 1<<20), 41 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, began := connect(t, Client{Rate: NewRate()}), time.Now()
			p.play(0, tt.text)
			n, err := io.Copy(io.Discard, p)
			took := time.Since(began)
			if int(n) != len(tt.text) || err != nil || (took-tt.takes).Abs() > time.Second {
				t.Errorf("%s: read %d bytes in %v, with %v", tt.name, n, took, err)
			}
		})
	}
}

func TestIdle(t *testing.T) {
	for _, tt := range []struct {
		name   string
		during func(p *pipe) // 20 minutes in
		ends   time.Duration
	}{
		{"nothing", func(*pipe) {}, 30 * time.Minute},
		{"a key", func(p *pipe) { p.send("a") }, 50 * time.Minute},
		{"reports and replies", func(p *pipe) { p.send("\x1b[I\x1b]11;rgb:00/00/00\a\x1b[<35;1;1M") }, 30 * time.Minute},
		{"a key after the warning", func(p *pipe) {
			time.Sleep(9*time.Minute + 30*time.Second)
			p.send("a")
		}, 59*time.Minute + 30*time.Second},
		{"an hour of watching", func(p *pipe) {
			p.SetWatching(true)
			time.Sleep(time.Hour)
			p.SetWatching(false)
		}, 110 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, began := connect(t, Client{Terminal: true, Idle: 30 * time.Minute}), time.Now()
			time.AfterFunc(20*time.Minute, func() { tt.during(p) })
			_, err := p.ReadLine(t.Context(), Prompt{})
			if again := p.waitKey(t.Context()); !errors.Is(err, ErrIdle) || !errors.Is(again, ErrIdle) || time.Since(began) != tt.ends {
				t.Errorf("%s: got %v and %v after %v", tt.name, err, again, time.Since(began))
			}
			if !strings.Contains(p.output(), "ends in 60 s") {
				t.Errorf("%s: there was no warning", tt.name)
			}
		})
	}
}
