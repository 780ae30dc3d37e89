package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. Nearly all of a server's is its
// sessions' screens, which live long and make little garbage, so that would
// double the memory of each for nothing. A small heap still needs room for the
// solver's garbage.
const (
	leastGrowth = 25 // per cent
	leastRoom   = 32 << 20
)

// paceCollector sets the room after this and every later collection, unless GOGC does.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastGrowth, int(100*leastRoom/max(live[0].Value.Uint64(), leastRoom/4))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
