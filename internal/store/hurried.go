package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// hurriedLease is how long a hurried board is left to the server that took it.
const hurriedLease = time.Minute

// RaiseHurriedPar is RaisePar for a search that was cut short. The board is marked
// until SettleHurriedPar.
func (s *Store) RaiseHurriedPar(board engine.Board, p rules.Par) error {
	return s.raiseParAnd(board, p, `INSERT INTO hurried_pars (board, code, due_at) VALUES ($1, $2, 0) ON CONFLICT DO NOTHING`)
}

// SettleHurriedPar is RaisePar for the full search of a hurried board.
func (s *Store) SettleHurriedPar(board engine.Board, p rules.Par) error {
	return s.raiseParAnd(board, p, `DELETE FROM hurried_pars WHERE board = $1 AND code = $2`)
}

func (s *Store) raiseParAnd(board engine.Board, p rules.Par, mark string) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := storeAndFollowPar(ctx, tx, board, p); err != nil {
			return err
		}
		return tx.exec(ctx, mark, boardKey(board.String()), board.String())
	})
}

// TakeHurriedBoard returns a board to search again, or ErrNotFound. If that is not
// done within a minute, the board is offered once more.
func (s *Store) TakeHurriedBoard(ctx context.Context, now time.Time) (board engine.Board, err error) {
	for board == (engine.Board{}) { // a damaged one is passed over
		var key int64
		err := s.read.row(ctx, `SELECT board FROM hurried_pars WHERE due_at <= $1 ORDER BY due_at LIMIT 1`, now.UnixMilli()).Scan(&key)
		if err != nil {
			return engine.Board{}, err
		}
		var taken engine.Board
		err = s.writer.do(func(ctx context.Context, tx *runner) error {
			return tx.row(ctx, `UPDATE hurried_pars SET due_at = $3 WHERE board = $1 AND due_at <= $2 RETURNING code`,
				key, now.UnixMilli(), now.Add(hurriedLease).UnixMilli()).Scan((*boardColumn)(&taken))
		})
		if err != nil && !errors.Is(err, rules.ErrNotFound) { // which means that another server was quicker
			return engine.Board{}, err
		}
		board = taken
	}
	return board, nil
}
