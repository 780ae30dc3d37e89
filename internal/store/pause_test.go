package store

import (
	"context"
	"errors"
	"sync"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// PauseInAGamesEnd stops the writer just before the commit of a game's end, with
// every lock that it has taken, and for longer than PostgreSQL would allow.
func (s *Store) PauseInAGamesEnd(player rules.PlayerID, board engine.Board) (resume func() error) {
	paused, resumed, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		done <- s.writer.do(func(ctx context.Context, tx *runner) error {
			err := errors.Join(tx.exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`),
				raisePar(ctx, tx, board, rules.Par{Best: 3}), recount(ctx, tx, player, board.Size()))
			close(paused)
			<-resumed
			return err
		})
	}()
	<-paused
	return sync.OnceValue(func() error {
		close(resumed)
		return <-done
	})
}
