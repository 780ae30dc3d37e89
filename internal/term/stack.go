package term

import "runtime"

// growStack gives a new goroutine a stack of 16 KiB while there is next to nothing
// on it to move. Left alone, it would be doubled and copied three times.
//
//go:noinline
func growStack() {
	var room [12 << 10]byte
	runtime.KeepAlive(&room)
}
