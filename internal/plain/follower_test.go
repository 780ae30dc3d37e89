package plain

import (
	"io"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
)

// Allocations stand in for work, since a test may not time anything.
func TestANewEventCostsTheSameHoweverLongTheGame(t *testing.T) {
	board, _ := engine.ParseBoard("abab/abab/abab")
	cost := func(events int) float64 {
		game := query.LiveGame{Log: gamelog.Log{Header: gamelog.Header{Game: 1, Board: board}}, Position: gamelog.Start(board)}
		play := func() {
			e := gamelog.Event{Do: []gamelog.Action{gamelog.Move, gamelog.Undo}[len(game.Log.Events)%2]}
			game.Log.Events = append(game.Log.Events, e)
			game.Position, _ = game.Position.Do(e.Do, e.At)
		}
		for range events {
			play()
		}
		f := follower{w: io.Discard}
		return testing.AllocsPerRun(20, func() {
			play()
			f.catchUp(t.Context(), game)
		})
	}
	if short, long := cost(10), cost(19_000); long > 1.5*short {
		t.Errorf("an event takes %v allocations in a short game, and %v in a long one", short, long)
	}
}
