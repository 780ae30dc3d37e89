package command

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.org/gridmatch/internal/term"
)

func TestEveryCostIsOfACommand(t *testing.T) {
	root := Env{Console: term.New(t.Context(), term.Client{Out: io.Discard})}.Tree()
	for name := range mostMemory {
		if cmd, _, _ := root.Find(strings.Fields(name)); cmd.CommandPath() != "gridmatch "+name {
			t.Errorf("there is no command %q", name)
		}
	}
}

func TestACommandHasATimeLimitAndAVisitHasNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := Env{Console: term.New(t.Context(), term.Client{Out: io.Discard}), bounds: new(bounds)}
		anHour := func(ctx context.Context) error {
			select {
			case <-time.After(time.Hour):
			case <-ctx.Done():
			}
			return ctx.Err()
		}
		if err := e.within(t.Context(), usualMemory, anHour); !errors.Is(err, errTooLong) {
			t.Errorf("a command of an hour got %v", err)
		}
		err := e.within(t.Context(), usualMemory, func(ctx context.Context) error {
			e.bounds.lift()
			return anHour(ctx)
		})
		if err != nil {
			t.Errorf("a visit of an hour got %v", err)
		}
	})
}
