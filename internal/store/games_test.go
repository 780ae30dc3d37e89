package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// everyKind stores games in each mode and state, for several players and days.
func everyKind(p *process) (games []rules.Game, ada rules.Player) {
	ada = p.enrol("Ada")
	for _, player := range []rules.Player{ada, p.enrol("a_a"), p.enrol("Zoë")} {
		for _, mode := range []gamelog.Mode{gamelog.Ladder, gamelog.Practice, gamelog.Daily} {
			for i, size := range []engine.Size{large, large, small} {
				p.now = p.now.Add(time.Duration(p.random.IntN(2)) * 10 * time.Hour)
				s := p.sit(player, size)
				if s.game.Mode = mode; mode == gamelog.Daily {
					s.game.Day, s.game.Counted = rules.DayOf(p.now), true
				}
				switch i {
				case 0:
					s.do(gamelog.Move, gamelog.Undo, gamelog.Redo, gamelog.Hint)
				case 1:
					s.do(gamelog.Move, gamelog.Abandon)
				default:
					s.finish()
				}
				games = append(games, get(p.Game(p.t.Context(), s.game.ID))(p.t))
			}
		}
	}
	return games, ada
}

func TestGamesAreFilteredAndPaged(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		games, ada := everyKind(p)
		middle, today := games[len(games)/2].Started, rules.DayOf(p.now)
		named := func(names ...string) func(rules.Game) bool {
			return func(g rules.Game) bool { return slices.Contains(names, g.Name) }
		}
		for _, c := range []struct {
			filter rules.GameFilter
			keep   func(rules.Game) bool
		}{
			{rules.GameFilter{}, func(rules.Game) bool { return true }},
			{rules.GameFilter{Player: ada.ID}, named("Ada")},
			{rules.GameFilter{Names: "ZOE\u0308"}, named("Zoë")},
			{rules.GameFilter{Names: "a?a"}, named("Ada", "a_a")},
			{rules.GameFilter{Names: "a_*"}, named("a_a")},
			{rules.GameFilter{Names: `%*`}, named()},
			{rules.GameFilter{Names: `*\`}, named()},
			{rules.GameFilter{Names: "' OR ''='\x00\xff"}, named()},
			{rules.GameFilter{Size: small}, func(g rules.Game) bool { return g.Size == small }},
			{rules.GameFilter{State: gamelog.Abandoned}, func(g rules.Game) bool { return g.State == gamelog.Abandoned }},
			{rules.GameFilter{Names: "ada", Size: large, State: gamelog.Playing}, func(g rules.Game) bool { return g.Name == "Ada" && g.State == gamelog.Playing }},
			{rules.GameFilter{Since: middle}, func(g rules.Game) bool { return !g.Started.Before(middle) }},
			{rules.GameFilter{Until: middle}, func(g rules.Game) bool { return g.Started.Before(middle) }},
		} {
			var got []rules.Game
			for f := c.filter; ; f.After = &got[len(got)-1] {
				page := get(p.Games(t.Context(), rules.Viewer{Admin: true}, today, f, 4))(t)
				if got = append(got, page...); len(page) < 4 {
					break
				}
			}
			want := slices.DeleteFunc(slices.Clone(games), func(g rules.Game) bool { return !c.keep(g) })
			newestFirst := slices.IsSortedFunc(got, func(a, b rules.Game) int { return b.Started.Compare(a.Started) })
			if len(got) != len(want) || !newestFirst || slices.ContainsFunc(want, func(g rules.Game) bool { return !slices.Contains(got, g) }) {
				t.Errorf("%+v gave %d games (newest first: %t), want %d", c.filter, len(got), newestFirst, len(want))
			}
		}
	})
}

func TestListsHoldWhatTheViewerMayRead(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		games, ada := everyKind(p)
		for _, viewer := range []rules.Viewer{{}, {Player: ada.ID}, {Admin: true}} {
			listed := get(p.Games(t.Context(), viewer, rules.DayOf(p.now), rules.GameFilter{}, 100))(t)
			for _, g := range games {
				if may := rules.May(viewer, rules.ReadGame, g, p.now) == nil; may != slices.Contains(listed, g) {
					t.Errorf("%+v may read %+v: %t, but the list disagrees", viewer, g, may)
				}
			}
		}
	})
}

func TestNamesAreUniqueIgnoringCaseAndForm(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		zoe, other := p.enrol("Zoë"), p.enrol("Straße")
		for _, name := range []string{"zoë", "ZOE\u0308", "Ｚｏë"} {
			refused(t, p.Rename(other.ID, name), rules.ErrNameTaken)
		}
		refused(t, p.Rename(zoe.ID, "STRASSE"), rules.ErrNameTaken)
		must(t, p.Rename(zoe.ID, "ZOË"))
	})
}

func TestRacesForANameAKeyOrADailyHaveOneWinner(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		processes := []*process{open(t, o), open(t, o), open(t, o), open(t, o)}
		boards, players := make([]engine.Board, 4), make([]rules.PlayerID, 4)
		names := make([]error, 4)
		var race sync.WaitGroup
		for i, p := range processes {
			offer := engine.Deal(small, processes[0].random)
			race.Go(func() {
				boards[i] = get(p.OfferDaily("2027-01-05", offer))(t)
				players[i] = get(p.Enrol(rules.Player{ID: rules.NewPlayerID(), Name: "ada"}, "SHA256:key", "", p.now))(t).ID
				_, names[i] = p.Enrol(rules.Player{ID: rules.NewPlayerID(), Name: "bob"}, "", "", p.now)
			})
		}
		race.Wait()
		winners := slices.DeleteFunc(names, func(err error) bool { return err == rules.ErrNameTaken }) //nolint:errorlint // it must be bare
		if len(slices.Compact(boards)) != 1 || len(slices.Compact(players)) != 1 || !slices.Equal(winners, []error{nil}) {
			t.Errorf("boards %v, players of one key %v, owners of one name %v", boards, players, winners)
		}
	})
}

func TestStreak(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		for _, day := range []rules.Day{"2026-12-28", "2026-12-30", "2026-12-31", "2026-12-31", "2027-01-01"} {
			s := p.sit(ada, small)
			s.game.Mode, s.game.Day, s.game.Counted = gamelog.Daily, day, true
			s.finish()
		}
		for today, want := range map[rules.Day]int{"2026-12-27": 0, "2026-12-29": 1, "2027-01-01": 3, "2027-01-02": 3, "2027-01-03": 0} {
			if got := get(p.Streak(t.Context(), ada.ID, today))(t); got != want {
				t.Errorf("on %s the streak is %d, want %d", today, got, want)
			}
		}
	})
}

func TestParNeverFalls(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		g := p.sit(p.enrol("ada"), small).finish()
		must(t, p.RaisePar(g.Board, rules.Par{Best: 1, Solved: true}))
		if got, want := get(p.Par(t.Context(), g.Board))(t), (rules.Par{Best: g.Cleared, Solved: true}); got != want {
			t.Errorf("got %+v, want what the player scored: %+v", got, want)
		}
	})
}

func TestVerifyFindsTampering(t *testing.T) {
	for tampering, want := range map[string]string{
		`UPDATE events SET square = 'zz' WHERE seq = 0`: "line 2: illegal move",
		`UPDATE events SET cleared = 47 WHERE seq = 1`:  "line 3: wrong score",
		`DELETE FROM events WHERE action = 'finish'`:    "but its log makes [6x8, playing",
		`UPDATE games SET cleared = 48`:                 "is stored as [6x8, finished, cleared 48",
		`UPDATE games SET board = 'x'`:                  "board of game",
		`UPDATE standings SET total = 999`:              "leaderboard 6x8: ada has",
		`DELETE FROM standings`:                         "ada has no row",
		`UPDATE standings SET player = 1`:               "belongs to no player",
		`UPDATE pars SET solved = TRUE`:                 "form 6x8: ada has no row, but their games make [100.0 from 1 games",
		`INSERT INTO forms VALUES (1, 608, 0, 1, 0)`:    "form 6x8: a row belongs to no player",
	} {
		t.Run(tampering, func(t *testing.T) {
			database.Each(t, func(t *testing.T, o store.Options) {
				p := open(t, o)
				p.sit(p.enrol("ada"), small).finish()
				database.Exec(t, database.Connect(t, o), tampering)
				if got := p.faults(); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		})
	}
}

func TestDeleteLeavesNoTraceInTheFiles(t *testing.T) {
	o := database.SQLite(t)
	p := open(t, o)
	player := p.enrol("forget-me")
	must(t, p.Link(player.ID, "SHA256:forget-me"))
	s := p.sit(player, small)
	s.finish()
	p.node.Leave(s.here.ID)
	must(t, p.Delete(player.ID))
	for _, path := range get(filepath.Glob(filepath.Join(o.Dir, store.FileName+"*")))(t) {
		if data := get(os.ReadFile(path))(t); bytes.Contains(data, []byte("forget-me")) || bytes.Contains(data, []byte(s.game.Board.String())) {
			t.Errorf("%s still holds the player's data", path)
		}
	}
}
