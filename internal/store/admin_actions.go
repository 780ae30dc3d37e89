package store

import (
	"context"
	"time"
)

// An AdminAction is something that an admin did on the host's command line,
// which has no log of its own.
type AdminAction struct {
	At                     time.Time
	Admin, Action, Subject string
}

// PostAdminAction keeps an action until a server has logged it.
func (s *Store) PostAdminAction(a AdminAction) error {
	id := randomID()
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO admin_actions (id, at, admin, action, subject) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			id, timeColumn(a.At), a.Admin, a.Action, a.Subject)
	})
}

// LogAdminActions passes the actions that are waiting to log, earliest first.
// Each is removed only afterwards, so it may be logged twice but is never lost.
func (s *Store) LogAdminActions(ctx context.Context, log func(AdminAction)) error {
	var ids []int64
	actions, err := list(ctx, s.read, func(row scanner) (a AdminAction, err error) {
		var id int64
		err = row.Scan(&id, (*timeColumn)(&a.At), &a.Admin, &a.Action, &a.Subject)
		ids = append(ids, id)
		return a, err
	}, `SELECT id, at, admin, action, subject FROM admin_actions ORDER BY at LIMIT 1000`)
	if len(actions) == 0 {
		return err
	}
	for _, a := range actions {
		log(a)
	}
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		for _, id := range ids {
			if err := tx.exec(ctx, `DELETE FROM admin_actions WHERE id = $1`, id); err != nil {
				return err
			}
		}
		return nil
	})
}
