package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func failsWith(t *testing.T, err error, cause, hint string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(fault.HintOf(err), hint) {
		t.Fatalf("got %v (hint %q), want %q (hint %q)", err, fault.HintOf(err), cause, hint)
	}
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		var starts sync.WaitGroup
		for range 4 {
			starts.Go(func() { open(t, o) })
		}
		starts.Wait()
		var rows, versions int
		must(t, database.Connect(t, o).QueryRow(`SELECT count(*), count(DISTINCT version_id) FROM schema_versions`).Scan(&rows, &versions))
		if rows != versions {
			t.Errorf("%d migrations ran for %d versions", rows, versions)
		}
	})
}

func TestOnlyCreateMakesAStore(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		o.Create = false
		_, err := store.Open(t.Context(), o)
		failsWith(t, err, "no game data", "gridmatch serve")
		if left := get(os.ReadDir(o.Dir))(t); len(left) > 0 {
			t.Errorf("it left %v", left)
		}
	})
}

func TestANewerStoreIsRefused(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		open(t, o).end()
		database.Exec(t, database.Connect(t, o), `INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)`)
		_, err := store.Open(t.Context(), o)
		failsWith(t, err, "newer GridMatch", "upgrade")
	})
}

func TestAStoreIsNotMigratedUnderARunningServer(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		server := open(t, o)
		database.Exec(t, database.Connect(t, o), `DELETE FROM schema_versions WHERE version_id = 2`)
		_, err := store.Open(t.Context(), o)
		failsWith(t, err, "an older GridMatch is still using the database", "stop every server")
		server.enrol("ada")
	})
}

func TestAnUnusableFileIsLeftUntouched(t *testing.T) {
	o := database.BareSQLite(t)
	p := open(t, o)
	everyKind(p)
	p.end()
	path := filepath.Join(o.Dir, store.FileName)
	good := get(os.ReadFile(path))(t)
	altered := func(statement string) []byte {
		must(t, os.WriteFile(path, good, 0o600))
		db := database.Connect(t, o)
		database.Exec(t, db, statement)
		must(t, db.Close())
		return get(os.ReadFile(path))(t)
	}
	const page = 4096
	for name, c := range map[string]struct {
		file  []byte
		cause string
	}{
		"text":       {bytes.Repeat([]byte("not a database\n"), 100), "is damaged"},
		"cut short":  {good[:len(good)/2], "is damaged"},
		"a bad page": {append(append(bytes.Clone(good[:len(good)-2*page]), bytes.Repeat([]byte{0xff}, page)...), good[len(good)-page:]...), "is damaged"},
		"newer":      {altered(`INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)`), "newer GridMatch"},
		"a stranger": {altered(`DROP TABLE schema_versions`), "another program's database"},
	} {
		t.Run(name, func(t *testing.T) {
			must(t, os.WriteFile(path, c.file, 0o600))
			_, err := store.Open(t.Context(), o)
			failsWith(t, err, c.cause, " ")
			failsWith(t, store.Backup(t.Context(), o, filepath.Join(t.TempDir(), "copy")), c.cause, " ")
			if files := get(filepath.Glob(path + "*"))(t); !bytes.Equal(get(os.ReadFile(path))(t), c.file) || len(files) != 1 {
				t.Errorf("the file has changed, or has gained others: %v", files)
			}
		})
	}
}

// contents is all that players and admins can see of a store.
type contents struct {
	Games     []rules.Game
	Logs      []gamelog.Log
	Players   []rules.Player
	Pars      []rules.Par
	Standings []rules.Standing
	Timezone  string
}

func (p *process) contents() (c contents) {
	t, ctx := p.t, p.t.Context()
	c.Games, c.Timezone = get(p.Games(ctx, rules.Viewer{Admin: true}, "", rules.GameFilter{}, 1000))(t), get(p.Setting(ctx, store.Timezone))(t)
	for _, g := range c.Games {
		c.Logs = append(c.Logs, get(p.Log(ctx, g))(t))
		c.Players = append(c.Players, get(p.Player(ctx, g.Player))(t))
		c.Pars = append(c.Pars, get(p.Par(ctx, g.Board))(t))
	}
	for _, size := range engine.Ladder() {
		c.Standings = append(c.Standings, get(p.Top(ctx, rules.Table{Size: size}, "", 0))(t)...)
	}
	return c
}

func TestBackup(t *testing.T) {
	o, restored := database.BareSQLite(t), database.BareSQLite(t)
	p := open(t, o)
	everyKind(p)
	path := filepath.Join(restored.Dir, store.FileName)
	must(t, store.Backup(t.Context(), o, path))
	failsWith(t, store.Backup(t.Context(), o, path), "already exists", "never overwrites")
	failsWith(t, store.Backup(t.Context(), o, filepath.Join(path, "below")), "cannot write", "choose a folder")
	failsWith(t, store.Backup(t.Context(), store.Options{URL: "postgres:"}, path), "PostgreSQL", "pg_dump")
	if mode := get(os.Stat(path))(t).Mode(); mode.Perm()&0o077 != 0 {
		t.Errorf("the backup has mode %v", mode)
	}
	if got, want := open(t, restored).contents(), p.contents(); !reflect.DeepEqual(got, want) {
		t.Errorf("restored %+v\nwant %+v", got, want)
	}
}

func TestASlowHostMayTakeItsTimeOverAnUpgrade(t *testing.T) {
	t.Parallel()
	o := database.BarePostgres(t)
	database.Exec(t, database.Connect(t, o), `CREATE FUNCTION refuse_haste() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
			ASSERT current_setting('idle_in_transaction_session_timeout') = '0', 'a pause would end this migration';
		END $$`, `CREATE EVENT TRIGGER refuse_haste ON ddl_command_start EXECUTE FUNCTION refuse_haste()`)
	must(t, get(store.Open(t.Context(), o))(t).Close())
}

func TestCopyToPostgres(t *testing.T) {
	t.Parallel()
	to, o := open(t, database.BarePostgres(t)), database.BareSQLite(t)
	server := open(t, o)
	everyKind(server)
	must(t, server.Set(store.Timezone, "Asia/Tokyo"))
	must(t, to.Set(store.Timezone, "UTC"))
	want := server.contents()

	from := get(store.Open(t.Context(), o))(t)
	defer from.Close()
	var done, total int
	progress := func(d, of int) { done, total = d, of }
	_, err := from.CopyTo(t.Context(), to.Store, progress)
	failsWith(t, err, "in use", "stop the server")
	server.end()

	// One row that PostgreSQL refuses leaves nothing behind.
	db := database.Connect(t, o)
	database.Exec(t, db, `INSERT INTO pars VALUES (1, 'text', 0, 0)`)
	_, err = from.CopyTo(t.Context(), to.Store, progress)
	failsWith(t, err, "copying pars", "")
	database.Exec(t, db, `DELETE FROM pars WHERE board = 1`)

	rows := get(from.CopyTo(t.Context(), to.Store, progress))(t)
	if got := to.contents(); !reflect.DeepEqual(got, want) || to.faults() != "" || done != rows || total != rows {
		t.Errorf("after %d of %d rows, with %d reported, got %+v\nwant %+v\n%s", done, total, rows, got, want, to.faults())
	}
	_, err = from.CopyTo(t.Context(), to.Store, progress)
	failsWith(t, err, "has players already", "empty")
}
