package app

import (
	"log/slog"
	"strings"
	"testing"

	"charm.land/log/v2"
)

func TestAPanicInBackgroundWorkIsLoggedAndEndsNothing(t *testing.T) {
	var logged strings.Builder
	h := &Hub{Config: Config{Log: slog.New(log.New(&logged))}, Ctx: t.Context()}
	h.InBackground(func() { panic("a fault in a search") })
	h.background.Wait()
	if !strings.Contains(logged.String(), "a fault in a search") {
		t.Errorf("the log has %q", logged.String())
	}
}
