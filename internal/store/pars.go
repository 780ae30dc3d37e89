package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

func boardKey(board engine.Board) int64 {
	sum := sha256.Sum256([]byte(board.String()))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// Par returns what is known of a board, which may be nothing.
func (s *Store) Par(ctx context.Context, board engine.Board) (p rules.Par, err error) {
	err = s.read.row(ctx, `SELECT best, solved, proven FROM pars WHERE board = $1`, boardKey(board)).Scan(&p.Best, &p.Solved, &p.Proven)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Par{}, nil
	}
	p.Proven = p.Proven || p.Best == board.Count()
	p.Solved = p.Solved || p.Proven
	return p, err
}

// RaisePar adds to what is known of a board. Nothing ever lowers a par.
func (s *Store) RaisePar(board engine.Board, p rules.Par) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return raisePar(ctx, tx, board, p) })
}

func raisePar(ctx context.Context, tx *runner, board engine.Board, p rules.Par) error {
	return tx.exec(ctx, `INSERT INTO pars VALUES ($1, $2, $3, $4) ON CONFLICT (board) DO UPDATE SET
		best = CASE WHEN pars.best < $2 THEN $2 ELSE pars.best END, solved = pars.solved OR $3, proven = pars.proven OR $4`,
		boardKey(board), p.Best, p.Solved, p.Proven)
}
