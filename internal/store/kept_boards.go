package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// KeptBoard returns a player's unplayed ladder board of a size. If they have
// none, it keeps the one that deal returns.
func (s *Store) KeptBoard(ctx context.Context, player rules.PlayerID, size engine.Size, deal func() engine.Board) (rules.KeptBoard, error) {
	kept, err := readKeptBoard(ctx, s.read, player, size)
	if !errors.Is(err, rules.ErrNotFound) {
		return kept, err
	}
	offer := deal()
	err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
		kept, err = offerBoard(ctx, tx, player, rules.KeptBoard{Board: offer})
		return err
	})
	return kept, err
}

func readKeptBoard(ctx context.Context, q *runner, player rules.PlayerID, size engine.Size) (k rules.KeptBoard, err error) {
	err = q.row(ctx, `SELECT board, passes FROM kept_boards WHERE player = $1 AND size = $2 AND board <> ''`, player, sizeColumn(size)).
		Scan((*boardColumn)(&k.Board), &k.Passes)
	return k, err
}

// offerBoard keeps offer unless a board is kept already, and returns the one that is.
func offerBoard(ctx context.Context, tx *runner, player rules.PlayerID, offer rules.KeptBoard) (rules.KeptBoard, error) {
	size := offer.Board.Size()
	err := tx.exec(ctx, `INSERT INTO kept_boards (player, size, board, passes) SELECT id, $2, $3, $4 FROM players WHERE id = $1
		ON CONFLICT (player, size) DO UPDATE SET board = $3, passes = $4 WHERE kept_boards.board = ''`,
		player, sizeColumn(size), boardColumn(offer.Board), offer.Passes)
	if err != nil {
		return rules.KeptBoard{}, err
	}
	return readKeptBoard(ctx, tx, player, size)
}

// PassBoard swaps the unplayed board that a player was shown for next, and
// returns the board that is then kept. That is not next if another connection
// of theirs has moved on first, and then nothing is charged.
func (s *Store) PassBoard(player rules.PlayerID, shown, next engine.Board, now time.Time) (kept rules.KeptBoard, err error) {
	size, id := shown.Size(), randomID()
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		kept.Board = next
		err := tx.row(ctx, `UPDATE kept_boards SET board = $4, passes = passes + 1 WHERE player = $1 AND size = $2 AND board = $3 RETURNING passes`,
			player, sizeColumn(size), boardColumn(shown), boardColumn(next)).Scan(&kept.Passes)
		if errors.Is(err, rules.ErrNotFound) {
			kept, err = offerBoard(ctx, tx, player, rules.KeptBoard{Board: next, Passes: 1})
			return err
		}
		if err != nil || kept.Passes <= rules.FreePasses {
			return err
		}
		err = tx.exec(ctx, `INSERT INTO passes (id, player, size, at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			id, player, sizeColumn(size), timeColumn(now))
		if err != nil {
			return err
		}
		// An older pass can never take a place again, since no pass is ever voided.
		err = tx.exec(ctx, `DELETE FROM passes WHERE player = $1 AND size = $2
			AND id NOT IN (SELECT id FROM passes WHERE player = $1 AND size = $2 ORDER BY at DESC LIMIT $3)`, player, sizeColumn(size), rules.FormPlaces)
		if err != nil {
			return err
		}
		return refreshForm(ctx, tx, player, size)
	})
	return kept, err
}

// beginLadderGame uses up the player's kept board, and makes their older open
// games at its size count towards form.
func beginLadderGame(ctx context.Context, tx *runner, g rules.Game) error {
	var kept string
	// An update, so that it locks the row. A player's first board at a size may have none.
	err := tx.row(ctx, `UPDATE kept_boards SET passes = 0 WHERE player = $1 AND size = $2 RETURNING board`, g.Player, sizeColumn(g.Size)).Scan(&kept)
	switch {
	case errors.Is(err, rules.ErrNotFound):
	case err != nil:
		return err
	case kept != g.Board.String():
		return rules.ErrBoardGone
	}
	if err := tx.exec(ctx, `UPDATE kept_boards SET board = '' WHERE player = $1 AND size = $2`, g.Player, sizeColumn(g.Size)); err != nil {
		return err
	}
	err = tx.exec(ctx, `INSERT INTO open_pars (game, board, started_at, solved) VALUES ($1, $2, $3, FALSE)`,
		g.ID, boardKey(g.Board.String()), timeColumn(g.Started))
	if err != nil {
		return err
	}
	// "+ 0" keeps SQLite to the index of open games.
	err = tx.change(ctx, `UPDATE games SET overtaken = TRUE
		WHERE player = $1 AND state = 'playing' AND mode || '' = 'ladder' AND size + 0 = $2 AND id <> $3 AND NOT overtaken`, g.Player, sizeColumn(g.Size), g.ID)
	if errors.Is(err, rules.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return refreshForm(ctx, tx, g.Player, g.Size)
}
