package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// twins gives the only player so many twins, each with a twin of the only game.
func twins(t *testing.T, o store.Options, n int) {
	numbers := fmt.Sprintf(`WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < %d) `, n)
	database.Exec(t, database.Connect(t, o),
		numbers+`INSERT INTO players (id, name, name_key, size, reached, preferences, created_at)
			SELECT id + n, name || n, name_key || n, size, reached, preferences, created_at FROM players, t`,
		numbers+`INSERT INTO games (id, player, mode, size, squares, chosen, day, counted, state, cleared, moves, undos, hints, events,
				void, ranked, holder, started_at, played_at, finished_at, board)
			SELECT id + n, player + n, mode, size, squares, chosen, day, counted, state, cleared, moves, undos, hints, events,
				void, ranked, holder, started_at, played_at, finished_at, board FROM games, t`,
		numbers+`INSERT INTO standings (player, size, game, merit, games, total) SELECT player + n, size, game + n, merit, games, total FROM standings, t`)
}

func TestALongTableIsReadInPagesWhileItChanges(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		const players = 5200 // more than one statement loads
		p := open(t, o)
		first := p.sit(p.enrol("ada"), small).finish()
		twins(t, o, players-1)
		for _, table := range []rules.Table{{Size: small}, {Size: small, Since: p.now}} {
			seen := map[rules.PlayerID]int{}
			for page, err := range p.TopPages(t.Context(), table, "", 0) {
				must(t, err)
				if len(page) > 500 {
					t.Fatalf("a page has %d rows", len(page))
				}
				for _, row := range page {
					seen[row.Player] += row.Games
				}
				must(t, p.SetVoid(first.ID, true)) // which moves everyone up
			}
			must(t, p.SetVoid(first.ID, false))
			for player, games := range seen {
				if games != 1 {
					t.Fatalf("%+v counts %d games for player %d", table, games, player)
				}
			}
			if some := get(p.Top(t.Context(), table, "ada*", 1234))(t); len(seen) != players || len(some) != 1234 || some[1233].Rank != 1234 {
				t.Errorf("%+v has %d players, and %d within a limit of 1234", table, len(seen), len(some))
			}
		}
	})
}

func TestOddTablesPushOutNoCommonOne(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	p := open(t, o)
	p.sit(p.enrol("ada"), small).finish()
	week := rules.Table{Size: small, Since: p.now.AddDate(0, 0, -1), Offered: true}
	odd := rules.Table{Size: small, Since: p.now.AddDate(0, 0, -2)}
	name := func(table rules.Table) string { return get(p.Top(t.Context(), table, "", 1))(t)[0].Name }
	name(week)
	name(odd)
	// Only a table that is read again can see a change that has no revision.
	database.Exec(t, database.Connect(t, o), `UPDATE players SET name = 'read again'`)
	for i := range 100 {
		name(rules.Table{Size: small, Since: p.now.Add(-time.Duration(i) * time.Second)})
	}
	if name(week) != "ada" || name(odd) != "read again" {
		t.Errorf("the week's table has %q, and the odd one %q", name(week), name(odd))
	}
}

func TestAFailedReadIsNotKeptAsATable(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, db := open(t, o), database.Connect(t, o)
		table := rules.Table{Size: small, Since: p.now}
		for i, name := range []string{"ada", "bob"} { // first as it is loaded, and then as it catches up
			p.sit(p.enrol(name), small).finish()
			database.Exec(t, db, `ALTER TABLE games RENAME TO away`)
			_, err := p.Top(t.Context(), table, "", 5)
			troubled(t, err, "the database")
			database.Exec(t, db, `ALTER TABLE away RENAME TO games`)
			if rows := get(p.Top(t.Context(), table, "", 5))(t); len(rows) != i+1 {
				t.Errorf("after %s's game the table is %+v", name, rows)
			}
		}
	})
}

func TestAClassHasTablesOfItsOwn(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, db := open(t, o), database.Connect(t, o)
		database.Exec(t, db, `INSERT INTO classes (id, name, name_key, layout, edition, created_at) VALUES (7, 'cs', 'cs', '{}', 1, 0)`)
		for _, name := range []string{"ada", "bob", "eve"} {
			player := p.enrol(name)
			for range rules.FormNeeds {
				p.playWithPar(player)
			}
		}
		var roster []string
		for _, name := range []string{"eve", "bob"} {
			roster = append(roster, name)
			database.Exec(t, db, `INSERT INTO students (class, player, position, id, real_name, section, cells)
				SELECT 7, id, 0, '', '', '', '[]' FROM players WHERE name = '`+name+`'`)
			for _, table := range []rules.Table{{Size: small}, {Size: small, Until: p.now.Add(time.Hour), By: rules.ByTotal}, rules.FormTable(small, p.now)} {
				want := slices.DeleteFunc(get(p.Top(t.Context(), table, "", 0))(t), func(row rules.Standing) bool { return !slices.Contains(roster, row.Name) })
				for i := range want {
					want[i].Rank = i + 1
				}
				table.Class = 7
				for _, limit := range []int{0, 20} {
					if got := get(p.Top(t.Context(), table, "", limit))(t); !slices.Equal(got, want) || len(got) != len(roster) {
						t.Errorf("%+v:\n got %+v\nwant %+v", table, got, want)
					}
				}
			}
		}
	})
}
