package solver

import (
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	rest = 50 * time.Microsecond
	// longestWait leaves the solver a tenth of its time, however busy the server is.
	longestWait = 9 * turnLength
)

// giveWay lends a search's core to the players for as long as they have work
// waiting. Gosched will not do: a core takes on the others' work, and looks at
// the network promptly, only when it has nothing of its own to run.
func giveWay(workers int) {
	began := time.Now()
	if workers >= runtime.GOMAXPROCS(0) {
		time.Sleep(rest) // no other core is looking at the network
	}
	for othersWait() && time.Since(began) < longestWait {
		time.Sleep(turnLength / 2)
	}
}

func othersWait() bool {
	waiting := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(waiting)
	return waiting[0].Value.Uint64() > 0
}
