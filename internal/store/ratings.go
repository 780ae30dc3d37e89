package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/internal/rules"
)

const (
	ratingColumns = `points, solved, tried, latest`
	// ratedPuzzles are the attempts that a rating is made from.
	ratedPuzzles = ` FROM puzzles p JOIN games g ON g.id = p.game WHERE p.lesson = 0 AND g.state <> 'playing' AND NOT g.void`
)

func ratingFields(r *rules.Rating) []any {
	return []any{&r.Points, &r.Solved, &r.Tried, (*timeColumn)(&r.Latest)}
}

// Rating returns a player's rating, without its rank.
func (s *Store) Rating(ctx context.Context, player rules.PlayerID) (rules.Rating, error) {
	return keptRating(ctx, s.read, player)
}

func keptRating(ctx context.Context, q *runner, player rules.PlayerID) (r rules.Rating, err error) {
	err = q.row(ctx, `SELECT `+ratingColumns+` FROM ratings WHERE player = $1`, player).Scan(ratingFields(&r)...)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.NewRating(), nil
	}
	return r, err
}

// RankedRating returns a player's rating, with its rank if it stands.
func (s *Store) RankedRating(ctx context.Context, player rules.PlayerID, now time.Time) (rules.Rating, error) {
	r, err := s.Rating(ctx, player)
	if err != nil || !r.Stands(now) {
		return r, err
	}
	w := standingRatings(now)
	w.and(`points >= ? AND (points > ? OR (latest, player) < (?, ?))`, r.Points, r.Points, timeColumn(r.Latest), player)
	err = s.read.row(ctx, `SELECT count(*) + 1 FROM ratings`+w.String(), w.args...).Scan(&r.Rank)
	return r, err
}

// standingRatings selects as Rating.Stands does. The 10 is written out, to match the index.
func standingRatings(now time.Time) *where {
	w := new(where)
	w.and(`tried >= 10 AND latest >= ?`, timeColumn(rules.RatingsSince(now)))
	return w
}

// Ratings returns up to limit rows of the table of ratings. Of two equal
// ratings, the one that was reached first ranks higher.
func (s *Store) Ratings(ctx context.Context, f rules.RatingFilter, now time.Time, limit int) ([]rules.RatedPlayer, error) {
	table := standingRatings(now)
	if f.Class != 0 {
		table.and(`player IN (SELECT player FROM students WHERE class = ?)`, f.Class)
	}
	shown := &where{args: table.args}
	shown.and(`place > ?`, f.AfterRank)
	if f.Names != "" {
		condition, arg := nameCondition(f.Names)
		shown.and(condition, arg)
	}
	query := `SELECT place, player, name, ` + ratingColumns + ` FROM (
			SELECT row_number() OVER (ORDER BY points DESC, latest, player) AS place, player, ` + ratingColumns + ` FROM ratings` + table.String() + `
		) ranked JOIN players ON id = player` + shown.String() + ` ORDER BY place LIMIT ` + shown.arg(limit)
	return list(ctx, s.read, func(row scanner) (p rules.RatedPlayer, err error) {
		err = row.Scan(append([]any{&p.Rank, &p.Player, &p.Name}, ratingFields(&p.Rating)...)...)
		return p, err
	}, query, shown.args...)
}

func setRating(ctx context.Context, tx *runner, player rules.PlayerID, r rules.Rating) error {
	return tx.exec(ctx, `UPDATE ratings SET points = $2, solved = $3, tried = $4, latest = $5 WHERE player = $1`,
		player, r.Points, r.Solved, r.Tried, timeColumn(r.Latest))
}

// endPuzzle moves the rating of a player whose attempt has just ended, if that counts.
func endPuzzle(ctx context.Context, tx *runner, g rules.Game) error {
	if err := revise(ctx, tx, g.Player); err != nil {
		return err
	}
	var difficulty int
	err := tx.row(ctx, `SELECT p.difficulty`+ratedPuzzles+` AND p.game = $1`, g.ID).Scan(&difficulty)
	if errors.Is(err, rules.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	before, err := keptRating(ctx, tx, g.Player)
	if err != nil {
		return err
	}
	after := before.After(difficulty, g.Solved(), g.Played)
	if err := tx.exec(ctx, `UPDATE puzzles SET gain = $2 WHERE game = $1`, g.ID, after.Points-before.Points); err != nil {
		return err
	}
	return setRating(ctx, tx, g.Player, after)
}

// refreshRating follows a void or a deletion among a player's games. revise comes first.
func refreshRating(ctx context.Context, tx *runner, player rules.PlayerID) error {
	made, err := ratingFromPuzzles(ctx, tx, player)
	if err != nil {
		return err
	}
	return setRating(ctx, tx, player, made)
}

func ratingFromPuzzles(ctx context.Context, q *runner, player rules.PlayerID) (rules.Rating, error) {
	rating := rules.NewRating()
	err := q.each(ctx, func(row scanner) error {
		var difficulty int
		var solved bool
		var ended time.Time
		err := row.Scan(&difficulty, &solved, (*timeColumn)(&ended))
		rating = rating.After(difficulty, solved, ended)
		return err
	}, `SELECT p.difficulty, g.cleared = g.squares, g.played_at`+ratedPuzzles+` AND p.player = $1 ORDER BY p.turn`, player)
	return rating, err
}
