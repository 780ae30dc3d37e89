package check

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

func TestAProgramThatMisbehavesIsStopped(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{"crash", 0, "???? ???", "crashed (segmentation fault), before anything was typed"},
		{"spin", 0, "???? ???", "computing without end"},
		{"start-spin", 45, "..X. ...", "computing without end"},
		{"sleep", 0, "???? ???", "hung|unreadable"},
		{"drip", 0, "???? ???", "hung"},
		{"flood", 0, "???? ???", "printed without end"},
		{"hog", 0, "???? ???", "more than 64 MiB"},
	} {
		t.Run(e.switches, func(t *testing.T) {
			t.Parallel()
			e.hold(t, markStudent(t, e.switches, func(l *limits) {
				l.memory = 64 << 20
				if e.switches != "hog" {
					l.startCPU, l.cpu, l.sleep = 400*time.Millisecond, 400*time.Millisecond, 400*time.Millisecond
				}
			}))
		})
	}
}

func TestNothingIsLeftRunning(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{"forks no-fall", 35, "X... ..?", ""},
		{"forks-many", 0, "???? ???", "more than 32 processes"},
	} {
		ids := filepath.Join(t.TempDir(), "ids")
		e.hold(t, markStudent(t, shellquote.Join(ids)+" "+e.switches))
		mustHaveEnded(t, ids)
	}
}

func TestAnInterruptedCheckLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	ids := filepath.Join(t.TempDir(), "ids")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for text := []byte{}; strings.Count(string(text), "\n") < 4 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			text, _ = os.ReadFile(ids)
		}
	}()
	within := standardLimits
	within.sleep, within.clock = time.Hour, time.Hour
	if r := mark(ctx, student(t, shellquote.Join(ids)+" forks sleep"), within); !errors.Is(r.Err, context.Canceled) {
		t.Errorf("got %v", r.Err)
	}
	mustHaveEnded(t, ids)
}

func mustHaveEnded(t *testing.T, idFile string) {
	t.Helper()
	ids, err := os.ReadFile(idFile)
	if err != nil || len(ids) == 0 {
		t.Fatalf("no child wrote its id: %v", err)
	}
	for id := range strings.FieldsSeq(string(ids)) {
		if name, _ := os.ReadFile("/proc/" + id + "/comm"); string(name) == "student\n" {
			t.Errorf("process %s is still there", id)
		}
	}
}
