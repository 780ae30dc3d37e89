package store

import (
	"context"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"errors"

	"modernc.org/sqlite"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// boardKey finds a board's row in pars from its code. SQL knows it as board_key.
func boardKey(code string) int64 {
	sum := sha256.Sum256([]byte(code))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func init() {
	sqlite.MustRegisterDeterministicScalarFunction("board_key", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		code, _ := args[0].(string) // anything else is damage, and has no par
		return boardKey(code), nil
	})
}

// readyPar is the par of the game g, or 0 until the solver has looked.
const readyPar = `coalesce((SELECT best FROM pars WHERE board = board_key(g.board) AND (solved OR proven OR best = g.squares)), 0)`

// Par returns what is known of a board, which may be nothing.
func (s *Store) Par(ctx context.Context, board engine.Board) (rules.Par, error) {
	return readPar(ctx, s.read, board)
}

func readPar(ctx context.Context, q *runner, board engine.Board) (p rules.Par, err error) {
	err = q.row(ctx, `SELECT best, solved, proven FROM pars WHERE board = $1`, boardKey(board.String())).Scan(&p.Best, &p.Solved, &p.Proven)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Par{}, nil
	} else if err != nil {
		return rules.Par{}, err
	}
	p.Proven = p.Proven || p.Best == board.Count()
	p.Solved = p.Solved || p.Proven
	return p, nil
}

// RaisePar adds to what is known of a board. Nothing ever lowers a par.
func (s *Store) RaisePar(board engine.Board, p rules.Par) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return storeAndFollowPar(ctx, tx, board, p) })
}

// storeAndFollowPar follows a par that is no news too, since a game may have begun on a known board.
func storeAndFollowPar(ctx context.Context, tx *runner, board engine.Board, p rules.Par) error {
	if _, err := storePar(ctx, tx, board, p); err != nil {
		return err
	}
	return followPar(ctx, tx, board)
}

func raisePar(ctx context.Context, tx *runner, board engine.Board, p rules.Par) error {
	news, err := storePar(ctx, tx, board, p)
	if !news {
		return err
	}
	return followPar(ctx, tx, board)
}

// storePar does not touch a row to which it would add nothing. An upsert would lock
// it, and all who play a daily or a match share one.
func storePar(ctx context.Context, tx *runner, board engine.Board, p rules.Par) (news bool, err error) {
	err = tx.change(ctx, `INSERT INTO pars (board, best, solved, proven)
		SELECT CAST($1 AS BIGINT), CAST($2 AS INTEGER), CAST($3 AS BOOLEAN), CAST($4 AS BOOLEAN)
		WHERE NOT EXISTS (SELECT 1 FROM pars WHERE board = $1 AND best >= $2 AND (solved OR NOT $3) AND (proven OR NOT $4))
		ON CONFLICT (board) DO UPDATE SET
		best = CASE WHEN pars.best < $2 THEN $2 ELSE pars.best END, solved = pars.solved OR $3, proven = pars.proven OR $4
		WHERE pars.best < $2 OR $3 AND NOT pars.solved OR $4 AND NOT pars.proven`,
		boardKey(board.String()), p.Best, p.Solved, p.Proven)
	if errors.Is(err, rules.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// followPar refreshes the form of everyone who has a ladder game on a board.
func followPar(ctx context.Context, tx *runner, board engine.Board) error {
	par, err := readPar(ctx, tx, board)
	if !par.Solved {
		return err
	}
	key := boardKey(board.String())
	players, err := list(ctx, tx, scanOne[rules.PlayerID],
		`SELECT DISTINCT (SELECT player FROM games WHERE id = o.game) FROM open_pars o WHERE o.board = $1`, key)
	if len(players) == 0 {
		return err
	}
	settle := `UPDATE open_pars SET solved = TRUE WHERE board = $1`
	if par.Proven {
		settle = `DELETE FROM open_pars WHERE board = $1`
	}
	if err := tx.exec(ctx, settle, key); err != nil {
		return err
	}
	for _, player := range players {
		if err := refreshForm(ctx, tx, player, board.Size()); err != nil {
			return err
		}
	}
	return nil
}

// BoardsWithoutPar returns the boards of the latest ladder games that the solver
// has not looked at. It leaves out those that someone is playing, whose visits
// have asked it themselves.
func (s *Store) BoardsWithoutPar(ctx context.Context, limit int) ([]engine.Board, error) {
	var boards []engine.Board
	err := s.read.each(ctx, func(row scanner) error {
		var board engine.Board
		err := row.Scan((*boardColumn)(&board))
		if board != (engine.Board{}) { // verify reports a damaged one
			boards = append(boards, board)
		}
		return err
	}, `SELECT g.board FROM open_pars o CROSS JOIN games g WHERE g.id = o.game AND NOT o.solved
		AND (g.state <> 'playing' OR g.id NOT IN (SELECT game FROM visits)) ORDER BY o.started_at DESC LIMIT $1`, limit)
	return boards, err
}

// Pars returns the par of each of a page of games, or 0 if it is not ready.
func (s *Store) Pars(ctx context.Context, games []gamelog.ID) (map[gamelog.ID]int, error) {
	pars, w := map[gamelog.ID]int{}, new(where)
	w.and(`g.id`+s.backend.dialect().inList, idList[gamelog.ID](games))
	return pars, s.read.each(ctx, func(row scanner) error {
		var id gamelog.ID
		var par int
		err := row.Scan(&id, &par)
		pars[id] = par
		return err
	}, `SELECT g.id, `+readyPar+` FROM games g`+w.String(), w.args...)
}
