package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// A duel looks for a second person for DuelSearch, and then counts down.
const (
	DuelSearch    = 5 * time.Second
	DuelCountdown = 3 * time.Second
)

// DuelSize is the size of every duel.
var DuelSize = engine.Size{Rows: 8, Cols: 10}

// Seeking reports whether a duel would still take a person in the computer's place.
// It becomes the computer's by the clock alone.
func (m Match) Seeking(now time.Time) bool {
	return m.Duel && m.Public && now.Sub(m.Created) < DuelSearch && m.State(now) == MatchWaiting
}

// JoinedBy returns a duel as it is once a player has come to its lobby, where so
// many others are. It refuses with ErrDuelTaken.
func (m Match) JoinedBy(player PlayerID, others int, now time.Time) (Match, error) {
	switch {
	case !slices.Contains(m.Only, player):
		if !m.Seeking(now) || others == 0 {
			return m, ErrDuelTaken
		}
		m.Only, m.Computer, m.Public = append(slices.Clip(m.Only), player), 0, false
	case others == 0 || !m.Opens.IsZero() || m.State(now) == MatchClosed:
		return m, nil
	}
	return m.openingAt(now.Add(DuelCountdown)), nil
}

// A Level is how well the computer plays, from 1 to TopLevel.
type Level int

// TopLevel clears the board.
const TopLevel Level = 5

// Each level below the top tries some random lines, and plays the one at a place
// among them, counted from the worst.
var levels = [TopLevel + 1]struct {
	lines, place int
	pace         time.Duration // of an average move
}{
	1: {12, 1, 6 * time.Second},
	2: {7, 5, 5 * time.Second},
	3: {16, 16, 5 * time.Second},
	4: {200, 200, 4 * time.Second},
	5: {pace: 4 * time.Second},
}

// ParseLevel reads a level.
func ParseLevel(text string) (Level, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || Level(n) > TopLevel {
		return 0, fmt.Errorf("%.20q is not a level: the computer plays at 1 to %d", text, TopLevel)
	}
	return Level(n), nil
}

// Player returns the ID under which the level's games are kept. No person's is negative.
func (l Level) Player() PlayerID { return PlayerID(-l) }

// Name is one that no person can take, since it has spaces.
func (l Level) Name() string { return fmt.Sprintf("computer (level %d)", l) }

// Computer returns the level that played an entry, or zero for a person's.
func (e Entry) Computer() Level { return Level(max(-e.Player, 0)) }

// NextLevel returns the level that follows a player's closed duel with the computer.
func NextLevel(r Results, player PlayerID) Level {
	own, _ := r.EntryOf(player)
	computer, _ := r.EntryOf(r.Match.Computer.Player())
	return min(max(r.Match.Computer+Level(computer.Compare(own.Score)), 1), TopLevel)
}

// Play returns the computer's whole game. solution is a line that clears the
// board, which only TopLevel needs.
func (l Level) Play(board engine.Board, solution []engine.Square, random *rand.Rand) (ComputerLine, error) {
	moves := solution
	if l < TopLevel {
		moves = l.choose(board, random)
	}
	var line ComputerLine
	var elapsed time.Duration
	game := engine.NewGame(board)
	for _, at := range moves {
		var err error
		game, err = game.Play(at)
		if err != nil {
			return nil, err
		}
		elapsed += time.Duration((0.5 + random.Float64()) * float64(levels[l].pace)).Truncate(time.Millisecond)
		line = append(line, gamelog.Event{Elapsed: elapsed, Do: gamelog.Move, At: at, Cleared: game.Cleared()})
	}
	return append(line, gamelog.Event{Elapsed: elapsed, Do: gamelog.Finish, Cleared: game.Cleared()}), nil
}

func (l Level) choose(board engine.Board, random *rand.Rand) []engine.Square {
	games := make([]engine.Game, levels[l].lines)
	for i := range games {
		games[i] = engine.NewGame(board)
		for moves := board.Moves(); len(moves) > 0; moves = games[i].Board().Moves() {
			games[i], _ = games[i].Play(moves[random.IntN(len(moves))]) // which is legal
		}
	}
	slices.SortFunc(games, func(a, b engine.Game) int { return a.Cleared() - b.Cleared() })
	return games[levels[l].place-1].Line()
}

// A ComputerLine is the events of the computer's game, timed from the opening.
type ComputerLine []gamelog.Event

// Entry returns the computer's row in a duel that has opened. Its score rises by
// the clock, and at the close its whole line counts.
func (line ComputerLine) Entry(m Match, now time.Time) Entry {
	e := Entry{Player: m.Computer.Player(), Name: m.Computer.Name(), Status: EntryFinished, Started: m.Opens}
	next := slices.IndexFunc(line, func(event gamelog.Event) bool { return event.Elapsed > now.Sub(m.Opens) })
	if next >= 0 && m.State(now) != MatchClosed {
		line, e.Status = line[:next], EntryPlaying
	}
	e.Score = Score{}.After(line)
	e.Played = m.Opens.Add(e.Took)
	return e
}
