package store

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

const selectPuzzles = `SELECT p.turn, p.board, p.lesson, p.difficulty, coalesce(p.game, 0), coalesce(g.state <> 'playing', FALSE), p.gain
	FROM puzzles p LEFT JOIN games g ON g.id = p.game`

func scanPuzzle(row scanner) (p rules.Puzzle, err error) {
	err = row.Scan(&p.Turn, (*boardColumn)(&p.Board), &p.Lesson, &p.Difficulty, &p.Game, &p.Ended, &p.Gain)
	return p, err
}

// LastPuzzle returns the puzzle that a player was last dealt, or ErrNotFound.
func (s *Store) LastPuzzle(ctx context.Context, player rules.PlayerID) (rules.Puzzle, error) {
	return lastPuzzle(ctx, s.read, player)
}

func lastPuzzle(ctx context.Context, q *runner, player rules.PlayerID) (rules.Puzzle, error) {
	return scanPuzzle(q.row(ctx, selectPuzzles+` WHERE p.player = $1 ORDER BY p.turn DESC LIMIT 1`, player))
}

// PuzzleOf returns the puzzle at which a game is the attempt. It is ErrNotFound
// for a guest's game after a login.
func (s *Store) PuzzleOf(ctx context.Context, game gamelog.ID) (rules.Puzzle, error) {
	return scanPuzzle(s.read.row(ctx, selectPuzzles+` WHERE p.game = $1`, game))
}

// OfferPuzzle deals a puzzle to a stored player, unless another connection has
// been dealt one for that turn, and returns the puzzle that stands.
func (s *Store) OfferPuzzle(player rules.PlayerID, offer rules.Puzzle) (p rules.Puzzle, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
		if err := offerPuzzle(ctx, tx, player, offer); err != nil {
			return err
		}
		p, err = lastPuzzle(ctx, tx, player)
		return err
	})
	return p, err
}

func offerPuzzle(ctx context.Context, tx *runner, player rules.PlayerID, p rules.Puzzle) error {
	err := tx.exec(ctx, `INSERT INTO puzzles (player, turn, board, lesson, difficulty) SELECT id, $2, $3, $4, $5 FROM players WHERE id = $1
		ON CONFLICT DO NOTHING`, player, p.Turn, boardColumn(p.Board), p.Lesson, p.Difficulty)
	if err != nil || p.Lesson != 0 {
		return err
	}
	return tx.exec(ctx, `INSERT INTO ratings (player, points, solved, tried) SELECT id, $2, 0, 0 FROM players WHERE id = $1
		ON CONFLICT DO NOTHING`, player, rules.FirstRating)
}

// beginPuzzle makes a new game the one attempt at the player's waiting puzzle.
func beginPuzzle(ctx context.Context, tx *runner, g rules.Game) error {
	// The first lesson is shown to newcomers, of whom nothing is stored until they move.
	if first := rules.PuzzleLesson(1); g.Board == first.Board {
		if err := offerPuzzle(ctx, tx, g.Player, first); err != nil {
			return err
		}
	}
	err := tx.change(ctx, `UPDATE puzzles SET game = $2 WHERE player = $1 AND board = $3 AND game IS NULL
		AND turn = (SELECT max(turn) FROM puzzles WHERE player = $1)`, g.Player, g.ID, boardColumn(g.Board))
	if errors.Is(err, rules.ErrNotFound) {
		return rules.ErrPuzzleGone
	}
	return err
}
