package app

import (
	"errors"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
)

func TestAParThatAnotherServerHurriedIsSearchedAgain(t *testing.T) {
	s, err := store.Open(t.Context(), store.Options{Dir: t.TempDir(), Create: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	board, _ := engine.ParseBoard("aaa/bbb")
	h := &Hub{Store: s, Solver: solver.NewPool(1)}
	if err := errors.Join(s.RaiseHurriedPar(board, rules.Par{Best: 3, Solved: true}), h.searchAgain(t.Context())); err != nil {
		t.Fatal(err)
	}
	if par, _ := s.Par(t.Context(), board); par.Best != 6 {
		t.Errorf("the par is %+v, want 6", par)
	}
}
