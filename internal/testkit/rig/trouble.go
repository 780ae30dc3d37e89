package rig

import (
	"regexp"
	"testing"
)

// Outlast checks that a move is refused with a cause between begin and end,
// that the board stays as the store has it, and that play goes on afterwards.
// The cause is a regular expression.
func Outlast(t testing.TB, addr, cause string, begin, end func()) {
	t.Helper()
	p := Join(t, addr, Key(t, "ada")...)
	p.Do("board abababab/abababab/abababab")
	p.Do("ca")
	begin()
	refusal := regexp.MustCompile("Error: that was not saved, because (" + cause + ")")
	for range 2 {
		if p.Try("ca", "\n2. Enter"); !refusal.MatchString(p.Said) {
			t.Fatalf("wanted %q in:\n%s", refusal, p.Said)
		}
	}
	end()
	p.Try("ca", "cleared 6 of 24", "\n3. Enter")
	p.Do("u")
	p.Try("u", "cleared 0 of 24", "\n1. Enter")
	p.Exit()
}
