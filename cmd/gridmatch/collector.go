package main

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Go lets the heap double between collections. Nearly all of a server's is its
// sessions' screens, which live long and make little garbage, so that would
// double the memory of each for nothing. A small heap still needs room for the
// solver's garbage.
const (
	leastGrowth = 25 // per cent
	leastRoom   = 32 << 20
)

// While a percentage paces it, Go also collects every two minutes, which with
// thousands of idle sessions is most of the server's work. So a quiet server gets
// the same room as a limit, and collects unasked only to give back what players left.
const (
	quietAfter  = time.Minute
	longestRest = 15 * time.Minute
)

// paceCollector sets the room now and after every collection, unless the environment does.
func paceCollector(ctx context.Context, quietAfter, longestRest time.Duration) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(leastGrowth))
	for ctx.Err() == nil {
		live, other := memoryInUse()
		growth := max(leastGrowth, 100*leastRoom/max(live, leastRoom/4))
		debug.SetGCPercent(int(growth))
		cycle, collected := context.WithCancel(ctx)
		runtime.AddCleanup(new(*byte), func(struct{}) { collected() }, struct{}{})
		if endsWithin(cycle, quietAfter) {
			continue
		}
		debug.SetMemoryLimit(other + live + max(leastRoom, live*growth/100))
		debug.SetGCPercent(-1)
		for !endsWithin(cycle, longestRest) {
			runtime.GC()
		}
		debug.SetMemoryLimit(math.MaxInt64)
	}
}

func endsWithin(ctx context.Context, limit time.Duration) bool {
	select {
	case <-ctx.Done():
		return true
	case <-time.After(limit):
		return false
	}
}

// memoryInUse returns the live heap, and all that the runtime holds beside the heap.
func memoryInUse() (live, other int64) {
	return gauge("/gc/heap/live:bytes"), gauge("/memory/classes/total:bytes") - gauge("/memory/classes/heap/objects:bytes") -
		gauge("/memory/classes/heap/free:bytes") - gauge("/memory/classes/heap/released:bytes")
}

func gauge(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
