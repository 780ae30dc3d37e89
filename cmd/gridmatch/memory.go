package main

import (
	"os"
	"runtime/debug"

	"charm.land/log/v2"
)

// heapGrowth is the server's GOGC. Go's own 100 lets the heap double between
// collections, but most of this one is connections, which make little garbage.
const heapGrowth = 45

func setHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowth)
	}
}

// logStyles are shared by the sessions' loggers, which would each keep a copy of 5 KiB.
var logStyles = log.DefaultStyles()
