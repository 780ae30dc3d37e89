package solver

import (
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/engine"
)

// A Step is the verdict on one move of a game.
type Step struct {
	At engine.Square
	// BestBefore and BestAfter are the best final score of the whole game that
	// was still possible before and after the move.
	BestBefore, BestAfter int
	Better                *engine.Square // keeps BestBefore in reach; nil if At does
	Proven                bool           // both figures are proved
	// Lines are the best known from the position before the move: by Better, and by At.
	// They are nil if Better is.
	BetterLine, PlayedLine []engine.Square
}

// An outlook is what is known of one position of a game.
type outlook struct {
	position
	fewest int    // squares left by the best line known from here
	bound  int    // no line from here leaves fewer
	line   []cell // that line, if it beats the next position's
}

// replay returns the positions of a game, from its start to its end.
func replay(board engine.Board, line []engine.Square) ([]outlook, error) {
	game := make([]outlook, len(line)+1)
	game[0].position = newPosition(&board)
	for i, at := range line {
		var err error
		board, err = board.Play(at)
		if err != nil {
			return nil, fmt.Errorf("cannot review move %d: %w", i+1, err)
		}
		game[i+1].position = newPosition(&board)
	}
	return game, nil
}

// review works from the last position to the first. Whatever a later position
// can reach, an earlier one can too, so each search has only to beat the one
// before, and all that was settled stays settled.
func (s *search) review(game []outlook, size engine.Size, budget time.Duration) {
	s.forget(size)
	for i := len(game) - 1; i >= 0 && s.meter.ctx.Err() == nil; i-- {
		s.run(game[i].position, (budget-s.meter.spent())/time.Duration(i+1))
		game[i].fewest, game[i].bound = s.fewest, s.bound
		credit(game[i:], s.line, s.fewest)
	}
}

// credit shares a line from game[0] with the later positions that it passes
// through, so that no move is blamed when the line itself plays it.
func credit(game []outlook, line []cell, fewest int) {
	p := game[0].position
	line = slices.Clone(line)
	for step, at := range line {
		for i := range game {
			if game[i].position == p {
				game[i].line = line[step:]
				for j := range i + 1 {
					game[j].fewest = fewest
				}
			}
		}
		var moves groups
		var group plane
		moves.find(&p)
		moves.flood(at, &group)
		p.remove(&group)
	}
}

func steps(game []outlook, line []engine.Square, size engine.Size) []Step {
	squares := game[0].full.count()
	steps := make([]Step, len(line))
	for i, at := range line {
		before, after := &game[i], &game[i+1]
		after.bound = max(after.bound, before.bound) // no move makes more possible
		steps[i] = Step{
			At:         at,
			BestBefore: squares - before.fewest,
			BestAfter:  squares - after.fewest,
			Proven:     before.fewest == before.bound && after.fewest == after.bound,
		}
		if before.fewest < after.fewest {
			steps[i].BetterLine = bestLine(game[i:], line[i:], size)
			steps[i].PlayedLine = append([]engine.Square{at}, bestLine(game[i+1:], line[i+1:], size)...)
			steps[i].Better = new(steps[i].BetterLine[0])
		}
	}
	return steps
}

// bestLine follows the moves that were played from game[0], for as long as they lose nothing.
func bestLine(game []outlook, played []engine.Square, size engine.Size) []engine.Square {
	kept := 0
	for kept < len(played) && game[kept].fewest == game[kept+1].fewest {
		kept++
	}
	line := slices.Clone(played[:kept])
	for _, at := range game[kept].line {
		line = append(line, at.square(size))
	}
	return line
}
