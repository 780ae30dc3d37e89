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
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// everyKind stores games in each mode and state, for several players and days.
func everyKind(p *process) (games []store.Game, ada store.Player) {
	ada = p.enrol("Ada")
	for _, player := range []store.Player{ada, p.enrol("a_a"), p.enrol("Zoë")} {
		for _, mode := range []gamelog.Mode{gamelog.Ladder, gamelog.Practice, gamelog.Daily} {
			for i, size := range []engine.Size{large, large, small} {
				p.now = p.now.Add(time.Duration(p.random.IntN(2)) * 10 * time.Hour)
				s := p.sit(player, size)
				if s.game.Mode = mode; mode == gamelog.Daily {
					s.game.Day = store.DayOf(p.now)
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
		middle, today := games[len(games)/2].Started, store.DayOf(p.now)
		named := func(names ...string) func(store.Game) bool {
			return func(g store.Game) bool { return slices.Contains(names, g.Name) }
		}
		for _, c := range []struct {
			filter store.GameFilter
			keep   func(store.Game) bool
		}{
			{store.GameFilter{}, func(store.Game) bool { return true }},
			{store.GameFilter{Player: ada.ID}, named("Ada")},
			{store.GameFilter{Names: "ZOE\u0308"}, named("Zoë")},
			{store.GameFilter{Names: "a?a"}, named("Ada", "a_a")},
			{store.GameFilter{Names: "a_*"}, named("a_a")},
			{store.GameFilter{Names: `%*`}, named()},
			{store.GameFilter{Names: `*\`}, named()},
			{store.GameFilter{Names: "' OR ''='\x00\xff"}, named()},
			{store.GameFilter{Size: small}, func(g store.Game) bool { return g.Size == small }},
			{store.GameFilter{State: gamelog.Abandoned}, func(g store.Game) bool { return g.State == gamelog.Abandoned }},
			{store.GameFilter{Names: "ada", Size: large, State: gamelog.Playing}, func(g store.Game) bool { return g.Name == "Ada" && g.State == gamelog.Playing }},
			{store.GameFilter{Since: middle}, func(g store.Game) bool { return !g.Started.Before(middle) }},
			{store.GameFilter{Until: middle}, func(g store.Game) bool { return g.Started.Before(middle) }},
			{store.GameFilter{Reader: ada.ID, Today: today}, func(g store.Game) bool { return g.Name == "Ada" || g.PublicOn(today) }},
		} {
			var got []store.Game
			for f := c.filter; ; f.After = &got[len(got)-1] {
				page := get(p.Games(t.Context(), f, 4))(t)
				if got = append(got, page...); len(page) < 4 {
					break
				}
			}
			want := slices.DeleteFunc(slices.Clone(games), func(g store.Game) bool { return !c.keep(g) })
			newestFirst := slices.IsSortedFunc(got, func(a, b store.Game) int { return b.Started.Compare(a.Started) })
			if len(got) != len(want) || !newestFirst || slices.ContainsFunc(want, func(g store.Game) bool { return !slices.Contains(got, g) }) {
				t.Errorf("%+v gave %d games (newest first: %t), want %d", c.filter, len(got), newestFirst, len(want))
			}
		}
	})
}

func TestNamesAreUniqueIgnoringCaseAndForm(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		zoe, other := p.enrol("Zoë"), p.enrol("Straße")
		for _, name := range []string{"zoë", "ZOE\u0308", "Ｚｏë"} {
			refused(t, p.Rename(other.ID, name), store.ErrNameTaken)
		}
		refused(t, p.Rename(zoe.ID, "STRASSE"), store.ErrNameTaken)
		must(t, p.Rename(zoe.ID, "ZOË"))
	})
}

func TestRacesForANameAKeyOrADailyHaveOneWinner(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		processes := []*process{open(t, o), open(t, o), open(t, o), open(t, o)}
		boards, players := make([]engine.Board, 4), make([]store.PlayerID, 4)
		names := make([]error, 4)
		var race sync.WaitGroup
		for i, p := range processes {
			offer := engine.Deal(small, processes[0].random)
			race.Go(func() {
				boards[i] = get(p.OfferDaily("2027-01-05", offer))(t)
				players[i] = get(p.Enrol(store.Player{ID: store.NewPlayerID(), Name: "ada"}, "SHA256:key", "", p.now))(t).ID
				_, names[i] = p.Enrol(store.Player{ID: store.NewPlayerID(), Name: "bob"}, "", "", p.now)
			})
		}
		race.Wait()
		winners := slices.DeleteFunc(names, func(err error) bool { return err == store.ErrNameTaken }) //nolint:errorlint // it must be bare
		if len(slices.Compact(boards)) != 1 || len(slices.Compact(players)) != 1 || !slices.Equal(winners, []error{nil}) {
			t.Errorf("boards %v, players of one key %v, owners of one name %v", boards, players, winners)
		}
	})
}

func TestStreak(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		for _, day := range []store.Day{"2026-12-28", "2026-12-30", "2026-12-31", "2026-12-31", "2027-01-01"} {
			s := p.sit(ada, small)
			s.game.Mode, s.game.Day = gamelog.Daily, day
			s.finish()
		}
		for today, want := range map[store.Day]int{"2026-12-27": 0, "2026-12-29": 1, "2027-01-01": 3, "2027-01-02": 3, "2027-01-03": 0} {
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
		must(t, p.RaisePar(g.Board, store.Par{Best: 1, Solved: true}))
		if got, want := get(p.Par(t.Context(), g.Board))(t), (store.Par{Best: g.Cleared, Solved: true}); got != want {
			t.Errorf("got %+v, want what the player scored: %+v", got, want)
		}
	})
}

func TestVerifyFindsTampering(t *testing.T) {
	for tampering, want := range map[string]string{
		`UPDATE events SET square = 'zz' WHERE seq = 0`:   "line 2: illegal move",
		`UPDATE events SET cleared = 47 WHERE seq = 1`:    "line 3: wrong score",
		`DELETE FROM events WHERE action = 'finish'`:      "but its log makes [6x8, playing",
		`UPDATE games SET cleared = 48`:                   "is stored as [6x8, finished, cleared 48",
		`UPDATE games SET board = 'x'`:                    "board of game",
		`UPDATE standings SET total = 999`:                "leaderboard 6x8: ada has",
		`DELETE FROM standings`:                           "ada has no row",
		`UPDATE standings SET player = 1`:                 "belongs to no player",
		`UPDATE tallies SET players = 2 WHERE shift = 30`: "the counts behind the ranks",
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
