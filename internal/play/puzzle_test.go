package play_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

func rightLine(b engine.Board) []engine.Square { return puzzle.Explain(b, nil).Solution }

// wrongMove is there on any puzzle's first position.
func wrongMove(b engine.Board) string {
	moves := b.Moves()
	return moves[slices.IndexFunc(moves, func(at engine.Square) bool { return puzzle.Explain(b, []engine.Square{at}).Played != nil })].String()
}

func solve(p *rig.Player) {
	for _, at := range rightLine(p.Board) {
		p.Do(at.String())
	}
}

var ratingLine = regexp.MustCompile(`Rating (\d+) \(([-+]\d+)\)`)

// rating returns what the store holds of ada.
func (s server) rating() rules.Rating {
	s.t.Helper()
	player, err := s.Store.PlayerNamed(s.t.Context(), "ada")
	equal(s.t, "finding ada", err, nil)
	rating, err := s.Store.Rating(s.t.Context(), player.ID)
	equal(s.t, "reading a rating", err, nil)
	return rating
}

func TestANewcomerHasFiveLessonsAndThenARating(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		contains(t, s.run("puzzle", key...), "Lesson 1 of 5", ", puzzle, ")
		p := s.join(key...)
		p.Try("puzzle", "Lesson 1 of 5", "Clear every square.")
		p.Try("u", "Error: a puzzle has no undo")
		p.Try("hint", "Error: a puzzle has no hints")
		first, wrong := p.Board, wrongMove(p.Board)
		p.Try(wrong, "Failed.\n"+wrong+" leaves only", rightLine(first)[0].String()+" works", "retry")
		p.Try("review", "The costliest: Move 1, "+wrong)
		p.Try("retry", ", practice, ")
		equal(t, "the position to practise", p.Board, first)
		solve(p)
		for lesson := 2; lesson <= rules.Lessons; lesson++ {
			p.Try("", fmt.Sprintf("Lesson %d of 5", lesson))
			solve(p)
			p.Want("Solved!")
		}
		equal(t, "the rating after the lessons", s.rating(), rules.NewRating())
		p.Try("", "Puzzle of difficulty ")
		solve(p)
		p.Want(fmt.Sprintf("Rating %d (+%d).", s.rating().Points, s.rating().Points-1000))
		p.Try("share", "GridMatch puzzle, solved in ", "Play it: ssh -t play.example.org board ")
		equal(t, "rows on the ladder's table", len(s.rows("top")), 0)
		p.Try("ladder", "ladder, 6x8")
	})
}

func TestAPuzzleHasOneAttempt(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		p := s.join(key...)
		p.Do("puzzle rated")
		dealt := p.Board
		p.Exit()

		// Leaving changes nothing, before a move or after one.
		p, other := s.join(key...), s.another().join(key...)
		p.Do("puzzle rated")
		other.Do("puzzle")
		equal(t, "the puzzle on both servers", [2]engine.Board{p.Board, other.Board}, [2]engine.Board{dealt, dealt})
		p.Do(rightLine(dealt)[0].String())
		begun := p.Board
		p.Do("ladder")
		p.Try("puzzle", "Resumed game")
		equal(t, "the puzzle that was left", p.Board, begun)
		for _, word := range []string{"retry ", "review ", "better ", "try 1 "} {
			p.Try(word+p.Game, "Error: ")
		}

		// Giving up fails it, and the answer is of no use in the other connection.
		p.Try("r", "Given up.", " works: ", "(-")
		other.Try(rightLine(dealt)[0].String(), "Error: that was not played, since you have moved on", "Puzzle of difficulty")
		gaveUp := s.rating()
		if other.Board == dealt || gaveUp.Points >= 1000 || gaveUp.Tried != 1 {
			t.Fatalf("the rating is %+v after:\n%s", gaveUp, other.Said)
		}
		other.Try("r", "Given up.") // with no move made
		equal(t, "puzzles tried", s.rating().Tried, 2)
		contains(t, s.admin("verify"), "No faults")
	})
}

func TestAPastedLineFailsOnePuzzleAtMost(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		p := s.join(rig.Key(t, "ada")...)
		p.Do("puzzle rated")
		rest := []string{"aa", "ba", "ca", "cb", "r", "u", "redo", "hint"}
		p.Try(wrongMove(p.Board)+"\r\n"+strings.Join(rest, "\r\n"), "Failed.", "Next puzzle on Enter")
		for range rest {
			contains(t, p.Read("--> "), "Error: that was not played, since this puzzle is over")
		}
		equal(t, "puzzles tried", s.rating().Tried, 1)
	})
}

// disguises returns a board's code, and others that play the same.
func disguises(b engine.Board) []string {
	code := b.String()
	return []string{
		code, strings.NewReplacer("a", "b", "b", "c", "c", "a").Replace(code),
		strings.Repeat(".", b.Size().Cols+1) + "/" + strings.ReplaceAll(code, "/", "./") + ".",
	}
}

func TestThePuzzleThatWaitsCannotBeRehearsed(t *testing.T) {
	onEach(t, func(_ *testing.T, s server) {
		p := s.join(s.Admin...) // who would have hints on a typed board
		p.Do("puzzle rated")
		dealt, first := p.Board, rightLine(p.Board)[0]
		next, _ := dealt.Play(first)
		afterNext, _ := next.Play(rightLine(next)[0])
		refused := func(boards ...engine.Board) {
			for _, b := range boards {
				for _, code := range disguises(b) {
					p.Try("board "+code, "Error: that is the puzzle that waits for you")
				}
			}
		}
		refused(dealt, next)
		p.Do(first.String())
		refused(dealt, next, afterNext)
		p.Try("board "+roomy, "practice, 6x8")
		p.Do("puzzle")
		p.Do("r")
		p.Try("board "+dealt.String(), ", practice, ")
	})
}

func TestOnlyAPlayersOwnPuzzlesAreRated(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		ada.Do("code")
		ada.Do("puzzle rated")
		solve(ada)
		earned := s.rating()
		ada.Do("")
		waiting := ada.Board

		guest := s.join()
		guest.Do("puzzle rated")
		solve(guest)
		guest.Do("")
		guest.Do(rightLine(guest.Board)[0].String())
		guest.Try("login "+ada.Code(), "are now yours", "Unrated puzzle")
		solve(guest)
		lacks(t, guest.Said, "Rating")
		equal(t, "the rating after a guest's run", s.rating(), earned)
		guest.Do("")
		equal(t, "the next puzzle", guest.Board, waiting)

		// A void takes a puzzle out, whether it has ended or not.
		guest.Do(rightLine(waiting)[0].String())
		s.admin("void " + guest.Game)
		solve(guest)
		lacks(t, guest.Said, "Rating")
		equal(t, "the rating after a voided puzzle", s.rating(), earned)
		s.admin("void --yes --player ada")
		equal(t, "the rating with every game void", s.rating(), rules.NewRating())
		s.admin("void --yes --undo --player ada")
		equal(t, "puzzles solved with none void", s.rating().Solved, 2)
		contains(t, s.admin("verify"), "No faults")
	})
}

func TestTheTableOfRatingsTakesTenPuzzles(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		p := s.join(rig.Key(t, "ada")...)
		for tried := range rules.RatingNeeds {
			equal(t, "rows before ten puzzles", len(s.rows("top --puzzles")), 0)
			p.Do("puzzle rated")
			if tried < 2 {
				solve(p)
			} else {
				p.Do("r")
			}
		}
		p.Want(", rank 1.")
		points := ratingLine.FindStringSubmatch(p.Said)[1]
		equal(t, "the table", s.run("top --puzzles --csv"), "rank,player,rating,solved,tried\n1,ada,"+points+",2,10\n")
		p.Try("top puzzles", "ada", points)
		s.SetClock("2027-02-06T10:00:00Z")
		p.Try("top puzzles", "Nobody is on this table yet")

		s.exec(`UPDATE ratings SET points = 2000`)
		result := client.Run(t, s.Addr, "verify", s.Admin...)
		contains(t, result.Stdout+result.Stderr, "puzzle rating: ada has [2000, ", "their games make ["+points+", ")
	})
}

func TestABotPlaysPuzzles(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		bot := client.Dial(t, s.Addr).Start("plain --json", client.NoPty())
		contains(t, bot.Expect("}\n"), `"rating":null`)
		var board engine.Board
		do := func(line string) string {
			bot.Send(line + "\n")
			answer := bot.Expect("}\n")
			var state struct{ Board string }
			equal(t, "decoding", json.Unmarshal([]byte(answer), &state), nil)
			board, _ = engine.ParseBoard(state.Board)
			return answer
		}
		contains(t, do("puzzle rated"), `"mode":"puzzle"`, `"finished":null`, `"rating":1000`)
		var answer string
		for _, at := range rightLine(board) {
			answer = do(at.String())
		}
		contains(t, answer, `"solved":true`, `"rating":`+ratingLine.FindStringSubmatch(answer)[1])
		contains(t, do("aa"), `"finished":null`, `"error":"that was not played, since this puzzle is over`)
		contains(t, do(""), `"move":1,`, `"error":null`)
		contains(t, do(wrongMove(board)), `"solved":false`)
		do("board aaa/bcd")
		contains(t, do("aa"), `"rating":null`, `"solved":null`)
	})
}
