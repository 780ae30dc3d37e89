package term

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStuckJobHoldsUpNoOtherAndIdleWorkersEnd(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const jobs = 100
		workers, release := NewWorkers(), make(chan struct{})
		var started sync.WaitGroup
		started.Add(jobs)
		for range jobs {
			workers.start(func() {
				started.Done()
				<-release
			})
		}
		started.Wait()
		close(release)
		oneIsIdle := func() bool {
			synctest.Wait()
			select {
			case workers.jobs <- func() {}:
				return true
			default:
				return false
			}
		}
		if !oneIsIdle() {
			t.Error("no worker was kept for the next job")
		}
		workers.start(func() { time.Sleep(2 * workerLife) })
		time.Sleep(3 * workerLife)
		if oneIsIdle() {
			t.Error("a worker is left after a quiet spell")
		}
	})
}
