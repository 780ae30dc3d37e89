package account

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func testSession(t *testing.T) *Session {
	t.Helper()
	s, err := store.Open(t.Context(), database.SQLite(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	accounts := New(s, rules.Clock{Source: time.Now, Zone: time.UTC}, slog.New(slog.DiscardHandler), 64)
	session, err := accounts.Identify(t.Context(), Caller{})
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestChangingAPasswordSharesTheLimitOnGuesses(t *testing.T) {
	s := testSession(t)
	for range 3 {
		if _, err := s.HashNewPassword(t.Context(), "hunter-two"); err != nil {
			t.Fatal(err)
		}
	}
	if guessPause(int(s.caller.Guesses.Load())) == 0 {
		t.Errorf("three changes count as %d guesses, which is not enough to slow a session", s.caller.Guesses.Load())
	}
}

func TestAPasswordWaitsForASlotToBeHashedIn(t *testing.T) {
	s := testSession(t)
	if cap(s.accounts.hashes) != maxHashes {
		t.Fatalf("a machine with many cores hashes %d at once", cap(s.accounts.hashes))
	}
	for range maxHashes {
		s.accounts.hashes <- struct{}{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := s.HashNewPassword(ctx, "hunter-two"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with every slot taken, got %v", err)
	}
}
