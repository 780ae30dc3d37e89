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
		const jobs = 3 * mostIdleWorkers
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
		expectIdle := func(when string, want int32) {
			synctest.Wait()
			if workers.idle.Load() != want {
				t.Errorf("%s, %d workers are idle, want %d", when, workers.idle.Load(), want)
			}
		}
		synctest.Wait()
		kept := workers.idle.Load()
		if kept == 0 || kept > mostIdleWorkers {
			t.Fatalf("%d workers were kept, want 1 to %d", kept, mostIdleWorkers)
		}
		workers.start(func() { time.Sleep(workerPatience / 2) })
		expectIdle("during another job", kept-1)
		time.Sleep(2 * workerPatience)
		expectIdle("after a quiet spell", 0)
	})
}
