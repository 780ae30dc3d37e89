package store

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/rules"
)

// An Audience is whom a notice is for. The zero Audience is everybody.
type Audience struct {
	Class  rules.ClassID // its students and teachers
	Player rules.PlayerID
}

// PostNotice leaves a notice for each of an audience's visits, on every server,
// and returns how many there are.
func (s *Store) PostNotice(n rules.Notice, to Audience) (visits int, err error) {
	id := randomID()
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		// A server that has died leaves its notices behind.
		if err := tx.exec(ctx, `DELETE FROM notices WHERE visit NOT IN (SELECT id FROM visits)`); err != nil {
			return err
		}
		if err := postNotice(ctx, tx, id, n, to); err != nil {
			return err
		}
		return tx.row(ctx, `SELECT count(*) FROM notices WHERE id = $1`, id).Scan(&visits)
	})
	return visits, err
}

func postNotice(ctx context.Context, tx *runner, id int64, n rules.Notice, to Audience) error {
	w := new(where)
	values := `CAST(` + w.arg(id) + ` AS BIGINT), ` + w.arg(n.Text) + `, CAST(` + w.arg(n.Kick) + ` AS BOOLEAN), CAST(` + w.arg(n.ByAdmin) + ` AS BOOLEAN)`
	w.and(`TRUE`) // SQLite needs a WHERE between SELECT and ON CONFLICT
	if to.Class != 0 {
		w.and(`player IN (SELECT player FROM students WHERE class = ? UNION SELECT player FROM teachers WHERE class = ?)`, to.Class, to.Class)
	}
	if to.Player != 0 {
		w.and(`player = ?`, to.Player)
	}
	return tx.exec(ctx, `INSERT INTO notices (node, visit, turn, id, text, kick, by_admin)
		SELECT node, id, (SELECT coalesce(max(turn), 0) + 1 FROM notices), `+values+` FROM visits`+w.String()+` ON CONFLICT DO NOTHING`, w.args...)
}

// TakeNotices passes on the notices that are waiting for the node's visits, in
// order, and then removes them. It costs one read, however many visits there are.
// If the removal fails, the next call passes them on again.
func (n *Node) TakeNotices(ctx context.Context, deliver func(rules.VisitID, rules.Notice)) error {
	type waiting struct {
		id    int64
		visit rules.VisitID
		rules.Notice
	}
	all, err := list(ctx, n.store.read, func(row scanner) (w waiting, err error) {
		err = row.Scan(&w.id, &w.visit, &w.Text, &w.Kick, &w.ByAdmin)
		return w, err
	}, `SELECT id, visit, text, kick, by_admin FROM notices WHERE node = $1 ORDER BY turn`, n.id)
	delivered := map[int64]bool{}
	for _, w := range all {
		deliver(w.visit, w.Notice)
		delivered[w.id] = true
	}
	for id := range delivered {
		err = errors.Join(err, n.store.writer.do(func(ctx context.Context, tx *runner) error {
			return tx.exec(ctx, `DELETE FROM notices WHERE node = $1 AND id = $2`, n.id, id)
		}))
	}
	return err
}
