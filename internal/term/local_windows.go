package term

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// onResize calls measure a few times a second until ctx ends, as Windows has
// no signal for a resize.
func onResize(ctx context.Context, measure func()) {
	go func() {
		for sleep(ctx, 250*time.Millisecond) == nil {
			measure()
		}
	}()
}

// enableSequences makes the console obey escape sequences, as a terminal does.
func enableSequences(out *os.File) (restore func()) {
	handle := windows.Handle(out.Fd())
	var mode uint32
	if windows.GetConsoleMode(handle, &mode) != nil {
		return func() {}
	}
	_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING|windows.DISABLE_NEWLINE_AUTO_RETURN)
	return func() { _ = windows.SetConsoleMode(handle, mode) }
}
