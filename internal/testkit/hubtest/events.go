package hubtest

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/event"
)

// Want fails the test unless there is an event of a type, and returns the first.
func Want[E event.Event](t testing.TB, events []event.Event) E {
	t.Helper()
	found, ok := event.Find[E](events)
	if !ok {
		t.Fatalf("wanted a %T among %s", found, Kinds(events))
	}
	return found
}

// Kinds names events by their types, such as "Cleared Board".
func Kinds(events []event.Event) string {
	kinds := make([]string, len(events))
	for i, e := range events {
		kinds[i] = strings.TrimPrefix(fmt.Sprintf("%T", e), "event.")
	}
	return strings.Join(kinds, " ")
}
