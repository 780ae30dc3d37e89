package term

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"

	xterm "golang.org/x/term"
)

// Local returns the Console of this process's standard streams, whose Read fails
// once ctx has ended. It has no rate or idle limit, and does not touch standard
// input until it is asked to read.
func Local(ctx context.Context) *Console {
	return local(ctx, os.Stdin, os.Stdout, os.Stderr, os.Environ())
}

func local(ctx context.Context, in, out, errOut *os.File, env []string) *Console {
	if runtime.GOOS == "windows" && lookup(env, "TERM") == "" {
		env = append(env, "TERM=xterm-256color") // as its console has been since Windows 10
	}
	c := New(ctx, Client{
		In: in, Out: out, Err: errOut, Env: env,
		Terminal: isTerminal(in) && isTerminal(out),
		Panicked: func(report string) { _, _ = fmt.Fprintln(errOut, "panic:", report) },
	})
	c.errIsTTY = isTerminal(errOut)
	c.err.tty = c.errIsTTY
	c.raw.Store(false)
	if c.IsTerminal() {
		c.takeOver = func() func() { return c.makeRaw(in, out) }
	}
	return c
}

func isTerminal(f *os.File) bool { return xterm.IsTerminal(int(f.Fd())) }

// makeRaw puts the terminal in raw mode and follows its size, until release.
func (c *Console) makeRaw(in, out *os.File) (release func()) {
	before, err := xterm.MakeRaw(int(in.Fd()))
	if err != nil {
		return func() {} // it has hung up, which the next read will find
	}
	c.raw.Store(true)
	var last window
	measure := func() {
		width, height, _ := xterm.GetSize(int(out.Fd())) // 0x0 if unknown
		size := window{width, height}
		if size != last {
			last = size
			c.Resize(width, height)
		}
	}
	measure()
	restoreOutput := enableSequences(out)
	ctx, cancel := context.WithCancel(context.Background())
	onResize(ctx, measure)
	return sync.OnceFunc(func() {
		cancel()
		restoreOutput()
		c.raw.Store(false)
		_ = xterm.Restore(int(in.Fd()), before) // fails only if the terminal has gone
	})
}
