package plain

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/testkit/database"
)

// panicsAtThePrompt fails on the goroutine that reads a line, which writes the prompt.
type panicsAtThePrompt struct{}

func (panicsAtThePrompt) Write(p []byte) (int, error) {
	if strings.HasSuffix(string(p), "--> ") {
		panic("a fault while reading")
	}
	return len(p), nil
}

func TestAPanicWhileReadingReachesTheSessionsOwnGoroutine(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := store.Open(t.Context(), database.SQLite(t))
	must(err)
	defer s.Close()
	hub, err := app.New(t.Context(), app.Config{Store: s})
	must(err)
	defer hub.Close()
	session, err := hub.Accounts.Identify(t.Context(), account.Caller{})
	must(err)
	visit := play.New(t.Context(), hub, session)
	defer visit.Close()
	console := term.New(t.Context(), term.Client{In: strings.NewReader(""), Out: panicsAtThePrompt{}})
	defer console.Close()

	defer func() {
		if report := fmt.Sprint(recover()); !strings.Contains(report, "a fault while reading") {
			t.Errorf("recovered %q", report)
		}
	}()
	must(Play(console, visit, nil))
}
