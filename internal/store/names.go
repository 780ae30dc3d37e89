package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"example.org/gridmatch/internal/rules"
)

var toLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, `*`, `%`, `?`, `_`)

// nameCondition tests players.name_key against its one argument.
func nameCondition(p rules.Pattern) (sql, arg string) {
	if p.IsName() {
		return `name_key = ?`, rules.NameKey(string(p))
	}
	return `name_key LIKE ? ESCAPE '\'`, toLike.Replace(rules.NameKey(string(p)))
}

// CheckNameFree returns ErrNameTaken or ErrNameTooLike if a newcomer cannot have a name.
func (s *Store) CheckNameFree(ctx context.Context, name string) error {
	return checkNameFree(ctx, s.read, 0, name)
}

// checkNameFree always lets a player change the case of their own name.
func checkNameFree(ctx context.Context, q *runner, id rules.PlayerID, name string) error {
	tooLike := false
	for _, look := range rules.Looks(name) {
		var taken bool
		err := q.row(ctx, `SELECT EXISTS (SELECT 1 FROM name_looks WHERE look = $1 AND player <> $2)
			AND NOT EXISTS (SELECT 1 FROM name_looks WHERE look = $1 AND player = $2)`, look, id).Scan(&taken)
		if err != nil {
			return err
		}
		tooLike = tooLike || taken
	}
	// The name is read last, so that one which another server has just stored is called taken.
	owner, err := findPlayer(ctx, q, `name_key = $1`, rules.NameKey(name))
	switch {
	case err != nil && !errors.Is(err, rules.ErrNotFound):
		return err
	case err == nil && owner.ID != id:
		return rules.ErrNameTaken
	case tooLike && owner.Name != name:
		return rules.ErrNameTooLike
	}
	return nil
}

func setLooks(ctx context.Context, tx *runner, id rules.PlayerID, name string) error {
	if err := tx.exec(ctx, `DELETE FROM name_looks WHERE player = $1`, id); err != nil {
		return err
	}
	for _, look := range rules.Looks(name) {
		if err := tx.exec(ctx, `INSERT INTO name_looks (look, player) VALUES ($1, $2) ON CONFLICT DO NOTHING`, look, id); err != nil {
			return err
		}
	}
	return nil
}

// fillLooks works out the looks of every name afresh. Names that then look alike are kept.
func fillLooks(ctx context.Context, tx *runner) error {
	players, err := list(ctx, tx, scanIDAndName, `SELECT id, name FROM players`)
	for _, p := range players {
		if err == nil {
			err = setLooks(ctx, tx, p.ID, p.Name)
		}
	}
	return err
}

// PlayersMatching returns the IDs and names of the players who match a pattern,
// by name. It leaves out those who were made before since, unless that is zero.
func (s *Store) PlayersMatching(ctx context.Context, names rules.Pattern, since time.Time) ([]rules.Player, error) {
	w := new(where)
	condition, arg := nameCondition(names)
	w.and(condition, arg)
	if !since.IsZero() {
		w.and(`created_at >= ?`, timeColumn(since))
	}
	return list(ctx, s.read, scanIDAndName, `SELECT id, name FROM players`+w.String()+` ORDER BY name_key`, w.args...)
}

func scanIDAndName(row scanner) (p rules.Player, err error) {
	err = row.Scan(&p.ID, &p.Name)
	return p, err
}
