package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// page is how many rows a long job holds at a time.
const page = 500

// An Auditor hears from Verify.
type Auditor struct {
	Fault    func(error)
	Progress func(done, total int)
}

// Verify replays every game and checks every leaderboard row, in bounded
// memory, and returns the number of games. It is safe beside a running server.
func (s *Store) Verify(ctx context.Context, a Auditor) (games int, err error) {
	if !s.backend.dialect().remote {
		if err := checkPages(ctx, s.patient, "quick_check"); err != nil {
			return 0, fmt.Errorf("the database is damaged: %w", err)
		}
	}
	var total int
	if err := s.patient.row(ctx, `SELECT count(*) FROM games`).Scan(&total); err != nil {
		return 0, err
	}
	for after := gamelog.ID(math.MinInt64); ; {
		batch, err := list(ctx, s.read, scanGame, selectGames+` WHERE g.id > $1 ORDER BY g.id LIMIT $2`, after, page)
		if err != nil {
			return games, err
		} else if len(batch) == 0 {
			return games, errors.Join(s.verifyStandings(ctx, a.Fault), s.verifyMatches(ctx, a.Fault))
		}
		for _, g := range batch {
			if err := s.VerifyGame(ctx, g, a.Fault); err != nil {
				return games, err
			}
			games, after = games+1, g.ID
		}
		a.Progress(games, max(total, games))
	}
}

// VerifyGame replays one game, and reports where its log or its row is wrong.
func (s *Store) VerifyGame(ctx context.Context, g rules.Game, report func(error)) error {
	fault := func(err error) { report(fmt.Errorf("game %s: %w", g.ID, err)) }
	log, err := s.Log(ctx, g)
	if rules.IsTrouble(err) {
		return err
	} else if err != nil {
		fault(err)
		return nil
	}
	last, faults := log.Audit()
	for _, err := range faults {
		fault(err)
	}
	want := g.At(last)
	want.Finished = time.Time{}
	if g.Unpriced { // its redos were not all counted
		want.Redos = g.Redos
	}
	if last.State == gamelog.Finished {
		want.Finished = g.Started.Add(log.Events[last.Events-1].Elapsed)
	}
	if want == g || last.Events < len(log.Events) {
		return nil
	}
	if _, err := s.Game(ctx, g.ID); !errors.Is(err, rules.ErrNotFound) { // unless its player was deleted just now
		fault(fmt.Errorf("it is stored as %s, but its log makes %s", figures(g), figures(want)))
	}
	return nil
}

func figures(g rules.Game) string {
	text := fmt.Sprintf("[%s, %s, cleared %d of %d, %d moves, %d undos, %d redos, %d hints, %d events, ranked %t",
		g.Size, g.State, g.Cleared, g.Squares, g.Moves, g.Undos, g.Redos, g.Hints, g.Events, g.Ranked)
	if !g.Finished.IsZero() {
		text += ", at " + g.Finished.Format(time.RFC3339Nano)
	}
	return text + "]"
}

func (s *Store) verifyStandings(ctx context.Context, report func(error)) error {
	for after := rules.PlayerID(math.MinInt64); ; {
		players, err := list(ctx, s.read, scanOne[rules.PlayerID], `SELECT id FROM players WHERE id > $1 ORDER BY id LIMIT $2`, after, page)
		if err != nil {
			return err
		} else if len(players) == 0 {
			return s.verifyOwners(ctx, report)
		}
		for _, after = range players {
			faults, err := checkStandings(ctx, s.read, after)
			if err == nil && len(faults) > 0 {
				// A game may have finished between the two reads, so look again with the tables locked.
				err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
					if err := lockPlayer(ctx, tx, after); err != nil {
						return err
					}
					faults, err = checkStandings(ctx, tx, after)
					return err
				})
			}
			if err != nil {
				return err
			}
			for _, fault := range faults {
				report(fault)
			}
		}
	}
}

// A standingRow is a standing as it is kept.
type standingRow struct {
	game         gamelog.ID
	merit        merit
	games, total int
}

func (r standingRow) String() string {
	if r == (standingRow{}) {
		return "no row"
	}
	return fmt.Sprintf("[best %d in game %s, %d games, total %d]", 255-r.merit>>clearedShift, r.game, r.games, r.total)
}

func checkStandings(ctx context.Context, q *runner, player rules.PlayerID) (faults []error, err error) {
	fromGames, err := standingsFromGames(ctx, q, player)
	if err != nil {
		return nil, err
	}
	kept := map[engine.Size]standingRow{}
	err = q.each(ctx, func(row scanner) error {
		var size engine.Size
		var r standingRow
		err := row.Scan((*sizeColumn)(&size), &r.game, &r.merit, &r.games, &r.total)
		kept[size] = r
		return err
	}, `SELECT size, game, merit, games, total FROM standings WHERE player = $1`, player)
	if err != nil {
		return nil, err
	}
	disagree := func(table, has, want string) {
		p, _ := findPlayer(ctx, q, `id = $1`, player) // only for the name
		faults = append(faults, fmt.Errorf("%s: %s has %s, but their games make %s", table, p.Name, has, want))
	}
	for _, size := range engine.Ladder() {
		var want standingRow
		s, ranked := fromGames[size]
		if ranked {
			want = standingRow{s.Game, meritOf(&s), s.Games, s.Total}
		}
		if kept[size] != want {
			disagree("leaderboard "+size.String(), kept[size].String(), want.String())
		}
		form, made, err := compareForm(ctx, q, player, size)
		if err != nil {
			return nil, err
		} else if form != made {
			disagree("form "+size.String(), describeForm(form), describeForm(made))
		}
	}
	rating, err := keptRating(ctx, q, player)
	if err != nil {
		return nil, err
	}
	made, err := ratingFromPuzzles(ctx, q, player)
	if err == nil && rating != made {
		disagree("puzzle rating", describeRating(rating), describeRating(made))
	}
	return faults, err
}

func describeRating(r rules.Rating) string {
	return fmt.Sprintf("[%d, with %d of %d solved, the latest at %s]", r.Points, r.Solved, r.Tried, r.Latest.Format(time.RFC3339Nano))
}

func describeForm(f rules.Form) string {
	if f.Games == 0 {
		return "no row"
	}
	return fmt.Sprintf("[%s from %d games, the latest at %s]", f, f.Games, f.Latest.Format(time.RFC3339Nano))
}

// verifyOwners needs no lock, since each check is one statement.
func (s *Store) verifyOwners(ctx context.Context, report func(error)) error {
	for _, kept := range []struct{ name, table string }{{"leaderboard", "standings"}, {"form", "forms"}} {
		sizes, err := list(ctx, s.patient, scanOne[sizeColumn],
			`SELECT size FROM `+kept.table+` t WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = t.player)`)
		if err != nil {
			return err
		}
		for _, size := range sizes {
			report(fmt.Errorf("%s %s: a row belongs to no player", kept.name, engine.Size(size)))
		}
	}
	return nil
}
