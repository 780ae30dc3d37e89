package pty

import (
	"flag"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

var opens = flag.Int("opens", 2000, "how many terminals each goroutine opens")

func growStack(frames int) int {
	var padding [64]int
	if frames > 0 {
		padding[frames%64] = growStack(frames - 1)
	}
	return padding[0]
}

// Each collection moves a stack that has grown, to shrink it. The library fails at about -opens 50000.
func TestEachTerminalIsItsOwnWhileStacksMove(t *testing.T) {
	first, firstTTY, err := Open()
	if err != nil {
		t.Skip("there are no terminals here:", err)
	}
	defer first.Close()
	defer firstTTY.Close()
	go func() {
		for t.Context().Err() == nil {
			runtime.GC()
		}
	}()
	var openers sync.WaitGroup
	for range 8 {
		openers.Go(func() {
			for range *opens {
				growStack(100)
				master, tty, err := Open()
				if err != nil {
					t.Error(err)
					return
				}
				if number, _ := unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN); tty.Name() != fmt.Sprint("/dev/pts/", number) {
					t.Errorf("terminal %d came with %s", number, tty.Name())
				}
				master.Close()
				tty.Close()
			}
		})
	}
	openers.Wait()
}
