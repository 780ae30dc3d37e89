package web_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/web"
)

// A recorder writes a log as it plays.
type recorder struct {
	t      *testing.T
	log    gamelog.Log
	now    gamelog.Position
	random *rand.Rand
}

func newRecorder(t *testing.T, size engine.Size, seed uint64) *recorder {
	random := rand.New(rand.NewPCG(seed, 0))
	header := gamelog.Header{
		Game: gamelog.NewID(), Player: "otter", Mode: gamelog.Ladder, Board: engine.Deal(size, random),
		Started: time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC),
	}
	return &recorder{t, gamelog.Log{Header: header}, gamelog.Start(header.Board), random}
}

// do plays a random move, or does any other action.
func (r *recorder) do(actions ...gamelog.Action) {
	r.t.Helper()
	for _, action := range actions {
		event := gamelog.Event{Do: action, Elapsed: time.Duration(r.now.Events+1) * 300 * time.Millisecond}
		if action == gamelog.Move {
			moves := r.now.Board().Moves()
			event.At = moves[r.random.IntN(len(moves))]
		}
		var err error
		r.now, err = r.now.Do(action, event.At)
		must(r.t, err)
		event.Cleared = r.now.Cleared()
		r.log.Events = append(r.log.Events, event)
	}
}

func (r *recorder) finish() gamelog.Log {
	for !r.now.Finished() {
		r.do(gamelog.Move)
	}
	r.do(gamelog.Finish)
	return r.log
}

// withoutHints makes a game that ranks, and so is public.
func withoutHints(log gamelog.Log) gamelog.Log {
	log.Events = slices.DeleteFunc(slices.Clone(log.Events), func(e gamelog.Event) bool { return e.Do == gamelog.Hint })
	return log
}

// wanderingGame has every kind of event, and will go on to lose squares.
func wanderingGame(t *testing.T) *recorder {
	r := newRecorder(t, engine.Ladder()[0], 4)
	r.do(gamelog.Move, gamelog.Move, gamelog.Undo, gamelog.Undo, gamelog.Redo, gamelog.Hint, gamelog.Move, gamelog.Undo)
	return r
}

func reviewedGame(t *testing.T) query.Record {
	r := wanderingGame(t)
	record := query.Record{Log: r.finish()}
	pool := solver.NewPool(1)
	defer pool.Close()
	steps, err := pool.Review(t.Context(), 1, record.Log.Board, r.now.Line())
	must(t, err)
	for _, step := range steps {
		record.Review = append(record.Review, rules.Verdict{At: step.At, BestBefore: step.BestBefore, BestAfter: step.BestAfter, Better: step.Better, Proven: step.Proven})
	}
	if record.Review.Worst() < 0 {
		t.Fatal("the game was meant to have a mistake")
	}
	record.Par.Best, record.Par.Solved, record.Par.Proven = record.Review[0].BestBefore, true, true
	return record
}

// longestGame wanders over the largest board for as many events as a game may have.
func longestGame(t *testing.T) gamelog.Log {
	r := newRecorder(t, engine.Ladder()[4], 1)
	for r.now.Events < gamelog.MaxEvents-engine.MaxRows*engine.MaxCols/engine.MinGroup {
		if r.now.Move() > 12 || r.now.Move() > 1 && r.random.IntN(3) == 0 {
			r.do(gamelog.Undo)
		} else {
			r.do(gamelog.Move)
		}
	}
	return r.finish()
}

// asFile returns the address of a replay on disk.
func asFile(t *testing.T, record query.Record) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "game.html"))
	must(t, err)
	defer file.Close()
	must(t, web.WriteReplay(file, record))
	return "file://" + filepath.ToSlash(file.Name())
}
