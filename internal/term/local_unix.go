//go:build unix

package term

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// onResize calls measure whenever the window changes, until ctx ends.
func onResize(ctx context.Context, measure func()) {
	changed := make(chan os.Signal, 1)
	signal.Notify(changed, syscall.SIGWINCH)
	go func() {
		defer signal.Stop(changed)
		for {
			select {
			case <-changed:
				measure()
			case <-ctx.Done():
				return
			}
		}
	}()
}

func enableSequences(*os.File) (restore func()) { return func() {} }
