package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// formPoints is how many points FormHistory returns at most.
const formPoints = 50

// Form returns a player's form at a size, with its rank if it stands. A player
// who has no game that counts has the zero Form.
func (s *Store) Form(ctx context.Context, player rules.PlayerID, size engine.Size, now time.Time) (rules.Form, error) {
	form, err := keptForm(ctx, s.read, player, size)
	if err != nil || !form.Stands(now) {
		return form, err
	}
	rows, err := s.Around(ctx, rules.FormTable(size, now), player, 0)
	if len(rows) == 1 {
		form = rows[0].Form
		form.Rank = rows[0].Rank
	}
	return form, err
}

// FormHistory returns how a player's form at a size has lately moved, oldest first.
func (s *Store) FormHistory(ctx context.Context, player rules.PlayerID, size engine.Size) ([]rules.FormPoint, error) {
	attempts, err := latestAttempts(ctx, s.read, player, size, formPoints+rules.FormPlaces)
	return rules.FormOverTime(attempts, formPoints), err
}

func keptForm(ctx context.Context, q *runner, player rules.PlayerID, size engine.Size) (f rules.Form, err error) {
	err = q.row(ctx, `SELECT tenths, games, latest FROM forms WHERE player = $1 AND size = $2`, player, sizeColumn(size)).
		Scan(&f.Tenths, &f.Games, (*timeColumn)(&f.Latest))
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Form{}, nil
	}
	return f, err
}

const attemptColumns = `g.started_at,
	CASE WHEN g.hints = 0 THEN g.cleared
		ELSE coalesce((SELECT cleared FROM events WHERE game = g.id AND action = 'hint' ORDER BY seq LIMIT 1), 0) END,
	` + readyPar + `, g.state = 'playing' AND NOT g.overtaken, g.void, g.merged`

func attemptFields(a *rules.Attempt) []any {
	return []any{(*timeColumn)(&a.At), &a.Cleared, &a.Par, &a.Pending, &a.Void, &a.Merged}
}

// latestAttempts returns, newest first, a player's passes and enough of their
// ladder games to hold so many that count.
func latestAttempts(ctx context.Context, q *runner, player rules.PlayerID, size engine.Size, wanted int) ([]rules.Attempt, error) {
	var games []rules.Attempt
	for limit, enough := wanted+2, false; !enough; limit *= 8 {
		var err error
		counted := 0
		games, err = list(ctx, q, func(row scanner) (a rules.Attempt, err error) {
			err = row.Scan(append(attemptFields(&a), &a.Undos)...)
			if a.Counts() {
				counted++
			}
			return a, err
		}, `SELECT `+attemptColumns+`, CASE WHEN g.unpriced THEN 0 ELSE g.undos - g.redos END FROM games g WHERE g.mode = 'ladder' AND g.player = $1 AND g.size = $2
			ORDER BY g.started_at DESC, g.id DESC LIMIT $3`, player, sizeColumn(size), limit)
		if err != nil || len(games) == 0 {
			return nil, err
		}
		enough = counted >= wanted || len(games) < limit
	}
	passes, err := list(ctx, q, func(row scanner) (rules.Attempt, error) {
		pass := rules.Attempt{Pass: true}
		err := row.Scan((*timeColumn)(&pass.At))
		return pass, err
	}, `SELECT at FROM passes WHERE player = $1 AND size = $2`, player, sizeColumn(size))
	// Stable, since a game can start in the millisecond of the pass that dealt it.
	attempts := append(games, passes...) //nolint:gocritic // games is not used again
	slices.SortStableFunc(attempts, func(a, b rules.Attempt) int { return b.At.Compare(a.At) })
	return attempts, err
}

// compareForm returns the form that is kept, and the one that the games make.
func compareForm(ctx context.Context, q *runner, player rules.PlayerID, size engine.Size) (kept, made rules.Form, err error) {
	attempts, err := latestAttempts(ctx, q, player, size, rules.FormPlaces)
	if err == nil {
		kept, err = keptForm(ctx, q, player, size)
	}
	return kept, rules.FormOf(attempts), err
}

// refreshForm follows any change to what a player's form is made from.
func refreshForm(ctx context.Context, tx *runner, player rules.PlayerID, size engine.Size) error {
	if err := lockPlayer(ctx, tx, player); err != nil {
		return err
	}
	kept, made, err := compareForm(ctx, tx, player, size)
	if err != nil || kept == made {
		return err
	}
	if err := revise(ctx, tx, player); err != nil {
		return err
	}
	return setForm(ctx, tx, player, size, made)
}

func setForm(ctx context.Context, tx *runner, player rules.PlayerID, size engine.Size, f rules.Form) error {
	if f.Games == 0 {
		return tx.exec(ctx, `DELETE FROM forms WHERE player = $1 AND size = $2`, player, sizeColumn(size))
	}
	return tx.exec(ctx, `INSERT INTO forms (player, size, tenths, games, latest) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (player, size) DO UPDATE SET tenths = $3, games = $4, latest = $5`,
		player, sizeColumn(size), f.Tenths, f.Games, timeColumn(f.Latest))
}

// A ladderStep is one player at one size.
type ladderStep struct {
	player rules.PlayerID
	size   engine.Size
}

// fillForms gives form to the players of a database from before there was any,
// who therefore have no passes, and whose undos are free.
func fillForms(ctx context.Context, tx *runner) error {
	for after := rules.PlayerID(math.MinInt64); ; {
		players, err := list(ctx, tx, scanOne[rules.PlayerID], `SELECT id FROM players WHERE id > $1 ORDER BY id LIMIT $2`, after, page)
		if len(players) == 0 {
			return err
		}
		last := players[len(players)-1]
		attempts := map[ladderStep][]rules.Attempt{}
		err = tx.each(ctx, func(row scanner) error {
			var step ladderStep
			var a rules.Attempt
			err := row.Scan(append(attemptFields(&a), &step.player, (*sizeColumn)(&step.size))...)
			if a.Counts() && len(attempts[step]) < rules.FormPlaces {
				attempts[step] = append(attempts[step], a)
			}
			return err
		}, `SELECT `+attemptColumns+`, g.player, g.size FROM games g WHERE g.mode = 'ladder' AND g.player > $1 AND g.player <= $2
			ORDER BY g.player DESC, g.size DESC, g.started_at DESC, g.id DESC`, after, last)
		for step, latest := range attempts {
			if err == nil {
				err = setForm(ctx, tx, step.player, step.size, rules.FormOf(latest))
			}
		}
		if err != nil {
			return fmt.Errorf("working out form: %w", err)
		}
		after = last
	}
}
