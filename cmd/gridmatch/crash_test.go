package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

var crashes = flag.Int("crashes", 3, "how many times to kill the server")

// A witness plays, and remembers what the server showed.
type witness struct {
	name   string
	player *rig.Player
	// known is how many events the first game of this visit already had.
	known int
}

var (
	gameStart = regexp.MustCompile(`(?m)^Game \w{8}, `)
	lastRow   = regexp.MustCompile(`-\n( +[A-P])+\n\n`)
)

// seen returns each game's boards, in the order that they were shown whole.
func (w *witness) seen() (order []string, boards map[string][]engine.Board) {
	text := w.player.Transcript()
	boards = map[string][]engine.Board{}
	for _, at := range gameStart.FindAllStringIndex(text, -1) {
		if end := lastRow.FindStringIndex(text[at[0]:]); end != nil {
			game, board, _ := rig.LastBoard(text[at[0] : at[0]+end[1]])
			if boards[game] == nil {
				order = append(order, game)
			}
			boards[game] = append(boards[game], board)
		}
	}
	return order, boards
}

func positions(t *testing.T, s *store.Store, game string) (boards []engine.Board) {
	id, _ := gamelog.ParseID(game)
	g, err := s.Game(t.Context(), id)
	if err == rules.ErrNotFound { //nolint:errorlint // any other error must fail the test
		return nil
	}
	must(t, err)
	log, err := s.Log(t.Context(), g)
	must(t, err)
	all, err := log.Positions()
	must(t, err)
	for _, p := range all {
		boards = append(boards, p.Board())
	}
	return boards
}

// check returns how many events the witness saw, all of which the store must have.
func (w *witness) check(t *testing.T, s *store.Store) (events int) {
	order, boards := w.seen()
	for i, game := range order {
		seen, stored := boards[game], positions(t, s, game)
		if i == 0 {
			stored = stored[w.known:]
		}
		if len(seen) > 1 && !slices.Equal(seen, stored[:min(len(seen), len(stored))]) {
			t.Fatalf("%s saw %v in game %s, and the store has %v", w.name, seen, game, stored)
		}
		events += len(seen) - 1
	}
	return events
}

// rejoin must be given the open game, as the store has it.
func (w *witness) rejoin(t *testing.T, s *store.Store, addr string) {
	player, _ := s.PlayerNamed(t.Context(), w.name) // none before the first move
	open, err := s.OpenGames(t.Context(), player.ID, "")
	must(t, err)
	w.player, w.known = rig.Join(t, addr, as(w.name)...), 0
	if len(open) > 0 {
		if w.known = open[0].Events; w.player.Game != open[0].ID.String() || w.player.Board != positions(t, s, w.player.Game)[w.known] {
			t.Fatalf("%s has the open game %s, and got:\n%s", w.name, open[0].ID, w.player.Said)
		}
	}
}

// typing is more input than can be played before the crash. It finishes the
// game on the board, and goes on blind.
func typing(board engine.Board, random *rand.Rand) string {
	var lines strings.Builder
	for board.HasMove() {
		at := board.Moves()[0]
		fmt.Fprintln(&lines, at)
		if board, _ = board.Play(at); board.HasMove() && random.IntN(8) == 0 {
			lines.WriteString("u\nredo\n")
		}
	}
	for range 600 {
		fmt.Fprintf(&lines, "%s\nu\nredo\n", engine.Square{Row: random.IntN(8), Col: random.IntN(10)})
	}
	return lines.String()
}

func TestCrashesLoseNoMove(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		site, random := newSite(t, o), rand.New(rand.NewPCG(5, 6))
		witnesses := make([]witness, 20)
		events := 0
		for crash := 0; ; crash++ {
			server := site.serve()
			s, err := store.Open(t.Context(), o) // after the server, which must do its own recovery
			must(t, err)
			for i := range witnesses {
				w := &witnesses[i]
				if w.name = fmt.Sprint("player", i); crash > 0 {
					events += w.check(t, s)
				}
				w.rejoin(t, s, server.Addr)
			}
			must(t, s.Close())
			verdict := site.host("verify")
			if crash == *crashes {
				t.Logf("%d crashes lost none of the %d events seen. %s", crash, events, verdict)
				contains(t, site.host("top"), "player")
				return
			}
			for _, w := range witnesses {
				w.player.Send(typing(w.player.Board, random))
			}
			trigger := witnesses[random.IntN(len(witnesses))].player
			for range 1 + random.IntN(40) {
				trigger.Expect("--> ")
			}
			server.Crash()
			for _, w := range witnesses {
				w.player.Wait()
			}
		}
	})
}
