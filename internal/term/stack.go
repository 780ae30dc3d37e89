package term

import "runtime"

// growStack gives a new goroutine a stack of 16 KiB while there is next to nothing
// on it to move. Left alone, it would be doubled and copied three times.
func growStack() { reserve(false) }

// reserve needs room for its array whether or not it uses it, and using it would
// cost the time to clear it.
//
//go:noinline
func reserve(use bool) {
	if use {
		var room [12 << 10]byte
		runtime.KeepAlive(&room)
	}
}
