package main

import (
	"context"
	"math"
	"runtime"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/rig"
)

func TestCollectorPacing(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	percent := func() int64 { return gauge("/gc/gogc:percent") }
	limit := func() int64 { return gauge("/gc/gomemlimit:bytes") }
	start := func(t *testing.T, quietAfter, longestRest time.Duration) {
		ctx, stop := context.WithCancel(t.Context())
		var pacer sync.WaitGroup
		pacer.Go(func() { paceCollector(ctx, quietAfter, longestRest) })
		t.Cleanup(func() { stop(); pacer.Wait() })
	}

	t.Run("a large heap grows by a quarter", func(t *testing.T) {
		start(t, time.Hour, time.Hour)
		rig.Eventually(t, "room for a small heap", func() bool { runtime.GC(); return percent() > leastGrowth })
		large := make([]byte, 8*leastRoom)
		rig.Eventually(t, "less room", func() bool { runtime.GC(); return percent() == leastGrowth })
		runtime.KeepAlive(large)
	})
	t.Run("a quiet server has a limit instead", func(t *testing.T) {
		start(t, time.Millisecond, time.Hour)
		rig.Eventually(t, "a limit", func() bool { return percent() == -1 && limit() < math.MaxInt64 })
		if live, _ := memoryInUse(); limit() < live+leastRoom {
			t.Errorf("a limit of %d leaves no room above %d", limit(), live)
		}
	})
	t.Run("and still collects now and then", func(t *testing.T) {
		before := gauge("/gc/cycles/forced:gc-cycles")
		start(t, time.Millisecond, time.Millisecond)
		rig.Eventually(t, "two collections", func() bool { return gauge("/gc/cycles/forced:gc-cycles") >= before+2 })
	})
	if percent() < 0 || limit() != math.MaxInt64 {
		t.Errorf("left the collector at %d%% and %d bytes", percent(), limit())
	}
}
