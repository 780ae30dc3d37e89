package store

import (
	"context"
	"slices"
	"time"
)

// An AdminAction is something that an admin did on the host's command line,
// which has no log of its own.
type AdminAction struct {
	At                     time.Time
	Admin, Action, Subject string
}

// PostAdminAction keeps an action until a server takes it.
func (s *Store) PostAdminAction(a AdminAction) error {
	id := randomID()
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO admin_actions VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			id, timeColumn(a.At), a.Admin, a.Action, a.Subject)
	})
}

// TakeAdminActions removes and returns the actions that are waiting, earliest first.
func (s *Store) TakeAdminActions(ctx context.Context) (actions []AdminAction, err error) {
	var waiting bool
	if err := s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM admin_actions)`).Scan(&waiting); err != nil || !waiting {
		return nil, err
	}
	err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
		actions, err = list(ctx, tx, func(row scanner) (a AdminAction, err error) {
			err = row.Scan((*timeColumn)(&a.At), &a.Admin, &a.Action, &a.Subject)
			return a, err
		}, `DELETE FROM admin_actions RETURNING at, admin, action, subject`)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(actions, func(a, b AdminAction) int { return a.At.Compare(b.At) })
	return actions, nil
}
