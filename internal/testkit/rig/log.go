package rig

import (
	"math/rand/v2"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// LongestLog is one move, which is undone and redone up to the limit.
func LongestLog() gamelog.Log {
	board := engine.Deal(engine.Size{Rows: 14, Cols: 16}, rand.New(rand.NewPCG(1, 2)))
	log := gamelog.Log{Header: gamelog.Header{Game: 1 << 30, Player: "ada", Mode: gamelog.Practice, Board: board, Started: time.Unix(0, 0)}}
	at := board.Moves()[0]
	p := gamelog.Start(board)
	for action := gamelog.Move; p.Events < gamelog.MaxEvents; {
		p, _ = p.Do(action, at) // each is legal
		log.Events = append(log.Events, gamelog.Event{Do: action, At: at, Cleared: p.Cleared()})
		action = []gamelog.Action{gamelog.Redo, gamelog.Undo}[p.Events%2]
	}
	return log
}
