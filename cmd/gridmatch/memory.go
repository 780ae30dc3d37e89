package main

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"example.org/gridmatch/internal/budget"
)

// heapGrowth is the server's GOGC. Go's own 100 lets the heap double between
// collections, but most of this one is connections, which make little garbage.
const heapGrowth = 45

func setHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowth)
	}
}

// returnMemory hands memory back to the system once heavy work has ended. An idle
// process collects no garbage for minutes, and gives it back more slowly still.
func returnMemory(ctx context.Context, memory *budget.Budget) {
	const every, heavy = 5 * time.Second, 32 * budget.MiB
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for peak := 0; ; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		used := memory.Used()
		peak = max(peak, used)
		if peak-used >= heavy && used < heavy {
			debug.FreeOSMemory()
			peak = used
		}
	}
}
