package play_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/hubtest"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/wording"
)

func TestLineModeIsExact(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal("bcdabbcd/bcdacbca/dcbdccdd/baddcbac/cddbdadd/adbacacc")
		p := s.join(rig.Key(t, "ada")...)
		contains(t, p.Said, "Games are recorded.", "You are ada. Anyone else: type logout.")
		equal(t, "the answer", p.Do("af"), "\nGame "+p.Game+`, ladder, 6x8, cleared 3 of 48

     A B C D E F G H
    -----------------
 A | + - @ #     - @ | A
 B | + - @ # -   - # | B
 C | @ - + @ - - @ @ | C
 D | + # @ @ - + # - | D
 E | - @ @ + @ # @ @ | E
 F | # @ + # - # - - | F
    -----------------
     A B C D E F G H

2. Enter the row and column (e.g. cf) or r(reset) x(exit) u(undo) --> `)
		p.Do("u")
		equal(t, "the answer", p.Do("u"), "\nError: cannot undo past the beginning of the game\n"+
			"1. Enter the row and column (e.g. cf) or r(reset) x(exit) u(undo) --> ")
	})
}

func TestPipedInputIsPlayedToItsEnd(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal(roomy)
		input := "\ufeff fa \r\nFA\rf a\nf,a\n(f, a)\n\nU\nUNDO\nRedo\nnonsense\nfa"
		result := client.Run(t, s.Addr, "", client.Stdin(input))
		equal(t, "status", result.Status, 0)
		equal(t, "standard error", result.Stderr, "")
		equal(t, "errors", strings.Count(result.Stdout, "Error: "), 1)
		lacks(t, result.Stdout, "\x1b", "\r")
		got := s.rows("games")[0]
		equal(t, "the game", got, row{Game: got.Game, Player: got.Player, Mode: "ladder", Size: "6x8", State: "playing", Cleared: 30, Moves: 5, Undos: 2})
	})
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	t.Parallel()
	s := server{Server: rig.Start(t, database.SQLite(t)), t: t}
	p := s.join()
	p.Do("board .ab/cab/dcc/aaa")
	for input, cause := range map[string]string{
		"ab":                      "ab is a group of only 2",
		"aa":                      "aa is an empty square",
		"az":                      "off the board: rows are A to D and columns are A to C",
		"reivew":                  "did you mean review?",
		"name O'Brien":            "cannot hold the apostrophe character",
		"name a\u200cb":           "cannot hold the zero width non-joiner character (U+200C)",
		"name a\xffb":             "cannot hold a byte that is not UTF-8",
		"name TA":                 "reserved for staff",
		"name guеst":              "kept for visitors",
		"\x1b[2J":                 "unknown word",
		"redo":                    "nothing to redo",
		"size 8×10":               "not reached 8x10",
		"board ab/ba":             "no legal move",
		"retry":                   "not finished a game yet",
		"retry 7KQ2M9XD":          "there is no game 7KQ2M9XD",
		"resume":                  "no other open game",
		"watch nobody":            "nobody else named",
		"name x":                  "2 to 32",
		"name =SUM(A1)":           "cannot hold",
		"settings theme pink":     "theme can be",
		"link":                    "no SSH key",
		strings.Repeat("a", 1025): "longer than 1,024 bytes",
	} {
		contains(t, p.Do(input), "\nError: ", cause, "\n1. Enter")
		lacks(t, p.Said, "\x1b", "\nGame ")
	}
	equal(t, "stored games", len(s.rows("games")), 0)
}

func TestEveryWordIsInHelp(t *testing.T) {
	t.Parallel()
	help := rig.Join(t, rig.Start(t, database.SQLite(t)).Addr).Do("?")
	for _, word := range prompt.Words() {
		contains(t, help, word.Usage(), word.Help)
	}
}

func TestAnyInputReplaysToTheStoredScore(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		random, seen := rand.New(rand.NewPCG(3, 4)), map[string]engine.Board{}
		words := strings.Fields("u u u redo redo r ladder resume retry nonsense c5 zz ? top")
		words = append(words, "", "size 6x8", "board aab/abb/ccc", "board "+roomy)
		key := rig.Key(t, "ada")
		for range 4 {
			p := s.join(key...)
			for range 120 {
				input := fmt.Sprintf("%c%c", 'a'+random.IntN(9), 'a'+random.IntN(11))
				if n := random.IntN(10); n < 2 {
					input = words[random.IntN(len(words))]
				} else if moves := p.Board.Moves(); n < 8 {
					input = moves[random.IntN(len(moves))].String()
				}
				for part := range strings.SplitSeq(p.Do(input), "Game is finished") {
					if game, board, shown := rig.LastBoard(part); shown {
						seen[game] = board
					}
				}
			}
			p.Exit()
		}
		games := s.rows("games")
		for _, g := range games {
			_, board, _ := rig.LastBoard(s.admin("replay " + g.Game))
			equal(t, "the last board of "+g.Game, board, seen[g.Game])
		}
		if len(games) < 20 {
			t.Errorf("only %d games were played", len(games))
		}
		contains(t, s.admin("verify"), "No faults")
	})
}

func FuzzPrompt(f *testing.F) {
	for _, word := range prompt.Words() {
		f.Add(word.Names[0])
		f.Add(word.Names[0] + " \x1b]0;\u009b\xff' OR 1=1 --\ny")
	}
	for _, seed := range []string{"(c, f)", "İ x", "\ufeff", "6\vx\f8", "board aaa\naa", "name Ada\nlogin ada\nsecret", "top \u0085", "ȺȺ Ⱥ"} {
		f.Add(seed)
	}
	hub := hubtest.Start(f, database.SQLite(f)).Hub
	f.Fuzz(func(t *testing.T, input string) {
		session, err := hub.Accounts.Identify(t.Context(), account.Caller{})
		if err != nil {
			t.Fatal(err)
		}
		v := play.New(t.Context(), hub, session)
		defer v.Close()
		v.Start(nil)
		for _, line := range strings.SplitN(input, "\n", 4) {
			prompt.Complete(line)
			before := v.Status().Position
			events := v.Do(prompt.Parse(line, v.Asking(), hub.Clock))
			if event.Has[event.Refused](events) {
				equal(t, "the position after a refusal", v.Status().Position, before)
			}
			for _, e := range events {
				if said := strings.Join(wording.Say(e).Lines(), " "); strings.ContainsFunc(said, unicode.IsControl) {
					t.Errorf("%q was answered with %q", line, said)
				}
			}
		}
	})
}
