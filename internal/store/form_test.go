package store_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// playWithPar finishes a small game a minute later, and gives its board a par of 48.
func (p *process) playWithPar(player rules.Player) rules.Game {
	p.t.Helper()
	p.now = p.now.Add(time.Minute)
	g := p.sit(player, small).finish()
	must(p.t, p.RaisePar(g.Board, rules.Par{Best: 48, Solved: true}))
	return g
}

// wantForm checks a player's form against the scores that should be in it, all
// on boards of one par.
func (p *process) wantForm(player rules.Player, size engine.Size, par int, scores ...int) {
	p.t.Helper()
	sum := 0
	for _, score := range scores {
		sum += score
	}
	want := 100 * float64(sum) / float64(par*max(1, len(scores)))
	got := get(p.Form(p.t.Context(), player.ID, size, p.now))(p.t)
	if math.Abs(got.Percent()-want) > 0.0501 || p.faults() != "" {
		p.t.Fatalf("the form is %+v, want %.2f from %v\n%s", got, want, scores, p.faults())
	}
}

func TestFormIsTheLastTenGames(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, ctx := open(t, o), t.Context()
		ada := p.enrol("ada")
		var games []rules.Game
		var scores []int
		for played := 1; played <= 12; played++ {
			games = append(games, p.playWithPar(ada))
			scores = append(scores, games[played-1].Cleared)
			form := get(p.Form(ctx, ada.ID, small, p.now))(t)
			if form.Games != min(played, 10) || (form.Rank == 1) != (played >= 5) {
				t.Errorf("after %d games the form is %+v", played, form)
			}
		}
		p.wantForm(ada, small, 48, scores[2:]...)
		history := get(p.FormHistory(ctx, ada.ID, small))(t)
		if len(history) != 8 || !history[7].At.Equal(p.now) || history[7].Form != get(p.Form(ctx, ada.ID, small, p.now))(t).Percent() {
			t.Errorf("the history is %+v", history)
		}
		for days, want := range map[int]int{29: 1, 31: 0} {
			later := p.now.AddDate(0, 0, days)
			if rows := get(p.Top(ctx, rules.FormTable(small, later), "", 5))(t); len(rows) != want || get(p.Form(ctx, ada.ID, small, later))(t).Rank != want {
				t.Errorf("after %d days the table is %+v", days, rows)
			}
		}

		for _, g := range games[9:] {
			must(t, p.SetVoid(g.ID, true))
		}
		p.wantForm(ada, small, 48, scores[:9]...)
		must(t, p.SetVoid(games[11].ID, false))
		p.wantForm(ada, small, 48, append(scores[:9], scores[11])...)
	})
}

func TestUnfinishedGamesCountAsTheyStand(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		const par = 220
		begin := func() sitting {
			p.now = p.now.Add(time.Minute)
			s := p.sit(ada, large).do(gamelog.Move)
			must(t, p.RaisePar(s.game.Board, rules.Par{Best: par, Solved: true}))
			return s
		}
		older := begin()
		p.wantForm(ada, large, par)
		newer := begin()
		p.wantForm(ada, large, par, older.game.Cleared)
		older = older.do(gamelog.Move)
		p.wantForm(ada, large, par, older.game.Cleared)

		atHint := newer.game.Cleared
		newer.do(gamelog.Hint, gamelog.Move, gamelog.Hint, gamelog.Move, gamelog.Abandon)
		p.wantForm(ada, large, par, older.game.Cleared, atHint)

		// A game waits for its par, and follows it when somebody beats it.
		last := p.sit(ada, large).do(gamelog.Move, gamelog.Abandon)
		p.wantForm(ada, large, par, older.game.Cleared, atHint)
		if boards := get(p.BoardsWithoutPar(t.Context(), 10))(t); !slices.Equal(boards, []engine.Board{last.game.Board}) {
			t.Errorf("the boards without a par are %v", boards)
		}
		must(t, p.RaisePar(last.game.Board, rules.Par{Best: par / 10, Solved: true}))
		p.wantForm(ada, large, par, older.game.Cleared, atHint, 10*last.game.Cleared)
		retry := p.sit(p.enrol("bob"), large)
		retry.game.Mode, retry.game.Board, retry.position = gamelog.Practice, last.game.Board, gamelog.Start(last.game.Board)
		beaten := retry.finish().Cleared
		p.wantForm(ada, large, par*beaten, older.game.Cleared*beaten, atHint*beaten, last.game.Cleared*par)
		if boards := get(p.BoardsWithoutPar(t.Context(), 10))(t); len(boards) > 0 {
			t.Errorf("the boards without a par are %v", boards)
		}
	})
}

func TestAnUnplayedBoardIsKeptAndOnePassIsFree(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		first := p.playWithPar(ada)
		deal := func() engine.Board { return engine.Deal(small, p.random) }
		kept := func() engine.Board { return get(p.KeptBoard(t.Context(), ada.ID, small, deal))(t).Board }
		pass := func(shown engine.Board) rules.KeptBoard {
			p.now = p.now.Add(time.Second)
			return get(p.PassBoard(ada.ID, shown, deal(), p.now))(t)
		}
		on := func(board engine.Board) sitting {
			s := p.sit(ada, small)
			s.game.Board, s.position = board, gamelog.Start(board)
			return s
		}
		shown := kept()
		if kept() != shown {
			t.Fatal("the board was not kept")
		}
		next := pass(shown)
		if again := pass(shown); next.Board == shown || again != next || next.Passes != 1 {
			t.Fatalf("passing gave %+v, and passing the same board from another connection %+v", next, again)
		}
		p.wantForm(ada, small, 48, first.Cleared)
		_, err := on(shown).try(gamelog.Move)
		refused(t, err, rules.ErrBoardGone)

		shown = pass(next.Board).Board
		p.wantForm(ada, small, 48, first.Cleared, 0)
		second := on(shown).finish()
		must(t, p.RaisePar(shown, rules.Par{Best: 48, Solved: true}))
		_, err = on(shown).try(gamelog.Move)
		refused(t, err, rules.ErrBoardGone)
		pass(kept())
		p.wantForm(ada, small, 48, first.Cleared, 0, second.Cleared)

		for range 12 {
			pass(kept())
		}
		p.wantForm(ada, small, 48, 0)
		if games := get(p.Summaries(t.Context(), ada.ID))(t); len(games) != 1 || games[0].Games != 2 {
			t.Errorf("passing changed the games: %+v", games)
		}
	})
}

func TestTheTableByFormFollowsTheGames(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, ctx := open(t, o), t.Context()
		var players []rules.Player
		for _, name := range []string{"ada", "bob", "eve", "joe"} {
			players = append(players, p.enrol(name))
		}
		table := rules.FormTable(small, p.now)
		for range rules.FormNeeds + 1 {
			for _, player := range players[1:] {
				p.playWithPar(player)
			}
			s := p.sit(players[0], small).do(gamelog.Hint, gamelog.Abandon) // never ranked
			must(t, p.RaisePar(s.game.Board, rules.Par{Best: 48, Solved: true}))
			loaded := get(p.Top(ctx, table, "", 0))(t)
			falling := slices.IsSortedFunc(loaded, func(a, b rules.Standing) int { return b.Form.Tenths - a.Form.Tenths })
			if direct := get(p.Top(ctx, table, "", 10))(t); !falling || !slices.Equal(direct, loaded) {
				t.Fatalf("loaded %+v\ndirect %+v", loaded, direct)
			}
			for _, row := range loaded {
				if counted := get(p.CountedRow(ctx, table, row.Player))(t); !slices.Equal(counted, []rules.Standing{row}) {
					t.Errorf("counted %+v, want %+v", counted, row)
				}
			}
		}
		must(t, p.Delete(players[1].ID))
		rows := get(p.Top(ctx, table, "", 0))(t)
		must(t, p.AddParAndForm(ctx, rows))
		if len(rows) != 3 || rows[0].Par != 48 || rows[0].Form.Games != 6 || rows[2].Name != "ada" || rows[2].Game != 0 || p.faults() != "" {
			t.Errorf("got %+v\n%s", rows, p.faults())
		}
	})
}

func TestGamesFromBeforeFormCount(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		left := p.sit(ada, small).do(gamelog.Move)
		var scores []int
		for range rules.FormNeeds {
			scores = append(scores, p.playWithPar(ada).Cleared)
		}
		p.end()
		forgetForm(t, o)

		p = open(t, o)
		get(p.node.Poll(t.Context(), p.now))(t) // which sweeps away the visits of the first
		p.wantForm(ada, small, 48, scores...)
		if boards := get(p.BoardsWithoutPar(t.Context(), 10))(t); !slices.Equal(boards, []engine.Board{left.game.Board}) {
			t.Fatalf("the boards without a par are %v", boards)
		}
		must(t, p.RaisePar(left.game.Board, rules.Par{Best: 48, Solved: true}))
		p.wantForm(ada, small, 48, append(scores, left.game.Cleared)...)
	})
}

// forgetForm undoes the migration that brought form.
func forgetForm(t *testing.T, o store.Options) {
	db := database.Connect(t, o)
	database.Exec(t, db, `DROP TABLE forms`, `DROP TABLE open_pars`, `DROP TABLE kept_boards`, `DROP TABLE passes`, `DROP INDEX games_for_form`,
		`ALTER TABLE games DROP COLUMN merged`, `ALTER TABLE games DROP COLUMN overtaken`, `CREATE TABLE tallies (n INTEGER)`,
		`DELETE FROM schema_versions WHERE version_id = 3`)
	if o.URL != "" {
		database.Exec(t, db, `DROP FUNCTION board_key`)
	}
	must(t, db.Close())
}
