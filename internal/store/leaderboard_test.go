package store_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// expectedTable is the rule of the leaderboard, written the slow and obvious way.
func expectedTable(games []rules.Game, table rules.Table) []rules.Standing {
	games = slices.SortedFunc(slices.Values(games), func(a, b rules.Game) int {
		return cmp.Or(b.Cleared-a.Cleared, a.Undos-b.Undos, a.Finished.Compare(b.Finished), cmp.Compare(a.ID, b.ID))
	})
	var rows []rules.Standing
	for _, g := range games {
		if g.Hints > 0 || g.Void || g.Size != table.Size || g.Finished.Before(table.Since) ||
			!table.Until.IsZero() && !g.Finished.Before(table.Until) {
			continue
		}
		i := slices.IndexFunc(rows, func(row rules.Standing) bool { return row.Player == g.Player })
		if i < 0 {
			i, rows = len(rows), append(rows, rules.Standing{
				Player: g.Player, Name: g.Name, Size: g.Size, Game: g.ID, Cleared: g.Cleared, Squares: g.Squares, Undos: g.Undos, Finished: g.Finished,
			})
		}
		rows[i].Games++
		rows[i].Total += g.Cleared
	}
	if table.By == rules.ByTotal {
		slices.SortStableFunc(rows, func(a, b rules.Standing) int { return b.Total - a.Total })
	}
	for i := range rows {
		rows[i].Rank = i + 1
	}
	return rows
}

// A league does random things to a store, and keeps its own list of the games.
type league struct {
	*process
	players map[string]rules.Player
	games   []rules.Game
}

func (l *league) anyone() rules.Player {
	name := fmt.Sprint("p", l.random.IntN(25))
	if _, known := l.players[name]; !known {
		l.players[name] = l.enrol(name)
	}
	return l.players[name]
}

func (l *league) play() {
	// Ties in time, and gaps longer than any bucket of the ranks.
	l.now = l.now.Add([]time.Duration{0, 0, time.Millisecond, 20 * 24 * time.Hour}[l.random.IntN(4)])
	s := l.sit(l.anyone(), engine.Ladder()[l.random.IntN(8)/7])
	if l.random.IntN(10) == 0 {
		s = s.do(gamelog.Hint)
	}
	for range l.random.IntN(3) {
		if s = s.do(gamelog.Move); s.game.State == gamelog.Finished {
			break
		}
		s = s.do(gamelog.Undo)
	}
	l.games = append(l.games, s.finish())
}

func (l *league) moderate() {
	a, b := l.anyone(), l.anyone()
	switch n := l.random.IntN(6); {
	case n == 0:
		must(l.t, l.Delete(a.ID))
		l.games = slices.DeleteFunc(l.games, func(g rules.Game) bool { return g.Player == a.ID })
		delete(l.players, a.Name)
	case n == 1 && a != b:
		get(l.Merge(a, b.ID))(l.t)
		for i := range l.games {
			if g := &l.games[i]; g.Player == a.ID {
				g.Player, g.Name = b.ID, b.Name
			}
		}
		delete(l.players, a.Name)
	default:
		g := &l.games[l.random.IntN(len(l.games))]
		g.Void = !g.Void
		must(l.t, l.SetVoid(g.ID, g.Void))
	}
}

func (l *league) check(table rules.Table) {
	ctx, want := l.t.Context(), expectedTable(l.games, table)
	same := func(what string, got, want []rules.Standing) {
		if !slices.Equal(got, want) {
			l.t.Fatalf("%s of %+v:\n got %+v\nwant %+v", what, table, got, want)
		}
	}
	same("all", get(l.Top(ctx, table, "", 0))(l.t), want)
	same("the top", get(l.Top(ctx, table, "", 3))(l.t), want[:min(3, len(want))])
	same("p1?", get(l.Top(ctx, table, "P1?", 0))(l.t), slices.DeleteFunc(slices.Clone(want), func(row rules.Standing) bool {
		return len(row.Name) != 3 || row.Name[1] != '1'
	}))
	for player := range maps.Values(l.players) {
		var around []rules.Standing
		if i := slices.IndexFunc(want, func(row rules.Standing) bool { return row.Player == player.ID }); i >= 0 {
			around = want[max(i-2, 0):min(i+3, len(want))]
		}
		own := slices.DeleteFunc(slices.Clone(want), func(row rules.Standing) bool { return row.Player != player.ID })
		same("the counted rank of "+player.Name, get(l.CountedRow(ctx, table, player.ID))(l.t), own)
		same("around "+player.Name, get(l.Around(ctx, table, player.ID, 2))(l.t), around)
	}
}

func TestLeaderboardsFollowTheGames(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := &league{process: open(t, o), players: map[string]rules.Player{}}
		since := l.now.AddDate(0, 2, 0) // the same each time, so that its table is caught up
		for round := range 5 {
			for range 20 {
				l.play()
			}
			for range 8 {
				l.moderate()
			}
			if round == 3 { // as if so much had happened that the list of changes was cut
				database.Exec(t, database.Connect(t, o), `DELETE FROM revised WHERE n < (SELECT n - 3 FROM revision)`)
			}
			for _, size := range engine.Ladder()[:2] {
				for _, since := range []time.Time{{}, since, l.now.AddDate(0, 0, -60)} {
					l.check(rules.Table{Size: size, Since: since})
					l.check(rules.Table{Size: size, Since: since, By: rules.ByTotal})
				}
				l.check(rules.Table{Size: size, Until: since})
			}
		}
		if faults := l.faults(); faults != "" {
			t.Error(faults)
		}
	})
}
