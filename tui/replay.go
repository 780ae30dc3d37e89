package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A replayScreen steps through a game. It shows positions[at], with Events[at]
// about to happen.
type replayScreen struct {
	query.Record
	positions []gamelog.Position
	line      []int // the event behind each move that was not undone
	at        int
	playing   bool
	due       time.Time // of the next step, while it is playing
	speed     int       // an index into speeds
	ask       *question
	list      bool // in place of the board
	// lesson is set if the log is not the game's, but a better line from one of its moves.
	lesson *query.Lesson
	// solves is set if it is the solver's line on a past daily.
	solves *query.Solution

	queries *query.Queries
	rights  rights
	denied  error // the viewer has lost the right to the game
}

var speeds = []float64{0.25, 0.5, 1, 2, 4, 8}

func newBetterScreen(what event.BetterScreen) *replayScreen {
	s := replayOf(query.Record{Log: what.Line})
	s.lesson, s.at, s.playing = &what.Lesson, what.Lesson.Move-1, true
	s.schedule()
	return s
}

func newSolutionScreen(solution query.Solution) *replayScreen {
	s := replayOf(query.Record{Log: solution.Log})
	s.solves, s.playing = &solution, true
	s.schedule()
	return s
}

func newReplayScreen(from source, what event.ReplayScreen) *replayScreen {
	s := replayOf(what.Record)
	s.list, s.queries, s.rights = what.List, from.Queries, from.followRights(what.Viewer)
	return s
}

func replayOf(r query.Record) *replayScreen {
	s := &replayScreen{Record: r, speed: 2}
	s.positions, _ = r.Log.Positions() // a record's log is valid
	counted := rules.Counted(r.Log)
	if counted < s.end() {
		s.at = counted
	}
	for i, e := range r.Log.Events[:counted] {
		switch e.Do {
		case gamelog.Move, gamelog.Redo:
			s.line = append(s.line, i)
		case gamelog.Undo:
			s.line = s.line[:len(s.line)-1]
		}
	}
	s.toWorst()
	return s
}

func (s *replayScreen) close() { s.rights.Close() }

func (s *replayScreen) load(display) read {
	viewer, changed := s.rights.changed()
	if !changed || !s.Stored {
		return nil
	}
	queries, game := s.queries, s.Game.ID
	return func(ctx context.Context) func() error {
		_, err := queries.Game(ctx, viewer, rules.ReadGame, game)
		return func() error { s.denied = err; return nil }
	}
}

func (s *replayScreen) toWorst() {
	worst := s.Review.Worst()
	if worst >= 0 {
		s.at = s.line[worst]
	}
}

func (s *replayScreen) end() int { return len(s.Log.Events) }

func (s *replayScreen) typed() *editor { return s.ask.typed() }

func (s *replayScreen) key(key tea.KeyPressMsg, _ display) request {
	if s.ask != nil {
		var r request
		s.ask, r = s.ask.key(key)
		return r
	}
	name, wasPlaying := keyName(key), s.playing
	by, _ := scroll(key, 10)
	s.playing = false
	switch name {
	case "left":
		by = -1
	case "right", "enter":
		by = 1
	case "space":
		s.playing = !wasPlaying
		if s.playing && s.at == s.end() {
			s.at = 0
		}
	case "+", "=":
		s.speed, s.playing = min(s.speed+1, len(speeds)-1), wasPlaying
	case "-":
		s.speed, s.playing = max(s.speed-1, 0), wasPlaying
	case "g", "1", "2", "3", "4", "5", "6", "7", "8", "9":
		s.ask = &question{prompt: "Go to move: ", advice: "This game has " + wording.Count(len(s.line), "move") + ".", answer: s.goTo}
		if name != "g" {
			s.ask.input.set(name)
		}
	case "l":
		s.list, s.playing = !s.list, wasPlaying
	case "r", "v", "b", "t":
		return s.learn(name)
	}
	s.at = clamp(s.at+by, 0, s.end())
	if s.playing {
		s.schedule()
		return nil
	}
	return backOn(key)
}

// learn is for the keys that go on from a replay: to a retry, its review, or a lesson.
func (s *replayScreen) learn(key string) request {
	record, move := s.Record, s.nextMove()
	if s.lesson != nil {
		record, move = s.lesson.Record, s.lesson.Move
	}
	switch {
	case key == "r" && record.Stored:
		return action.Retry{Game: record.Log.Game}
	case key == "r":
		return action.Practise{Board: record.Log.Board}
	case s.lesson != nil && key != "t":
		return nil
	case key == "v" || record.Review == nil:
		return s.review()
	case key == "b":
		return action.Better{Game: record.Log.Game, Move: move}
	}
	return action.Try{Game: record.Log.Game, Move: move}
}

// nextMove returns the number of the first move from here that was not undone, or else the last.
func (s *replayScreen) nextMove() int {
	played, _ := slices.BinarySearch(s.line, s.at)
	return min(played+1, len(s.line))
}

func (s *replayScreen) review() request {
	switch {
	case s.Review != nil:
		s.toWorst()
	case s.Stored:
		return action.Review{Game: s.Log.Game}
	default:
		return errors.New("a file has no review: only a stored game has")
	}
	return nil
}

func (s *replayScreen) goTo(typed string) request {
	move, err := strconv.Atoi(typed)
	if err != nil || move < 1 || move > len(s.line) {
		return fmt.Errorf("there is no move %.10q: this game has %s", typed, wording.Count(len(s.line), "move"))
	}
	s.at = s.line[move-1]
	return nil
}

func (s *replayScreen) schedule() {
	s.playing = s.playing && s.at < s.end()
	if s.playing {
		s.due = time.Now().Add(time.Duration(float64(s.Log.Pause(s.at)) / speeds[s.speed]))
	}
}

func (s *replayScreen) alarm() (at time.Time) {
	if s.playing {
		return s.due
	}
	return at
}

func (s *replayScreen) tick() request { //nolint:unparam // as a ticker
	s.at++
	s.schedule()
	return nil
}
