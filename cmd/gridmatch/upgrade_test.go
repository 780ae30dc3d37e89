package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

const firstFixture = "testdata/fixtures/v1"

// released fills a site as a release left it, with no migration run since.
func released(t *testing.T, o store.Options, format string) (site, *sql.DB) {
	t.Helper()
	s := newSite(t, o)
	if o.URL == "" {
		s.restore("testdata/fixtures/" + format)
	}
	db := database.Connect(t, o)
	if o.URL == "" {
		database.Exec(t, db, `PRAGMA journal_mode = WAL`) // as a server leaves it, though a backup is not
	} else {
		database.Exec(t, db, string(read(t, "testdata/dumps", format+".sql")))
	}
	return s, db
}

func schemaVersion(t *testing.T, db *sql.DB) (version int) {
	t.Helper()
	must(t, db.QueryRow(`SELECT max(version_id) FROM schema_versions`).Scan(&version))
	return version
}

func versionOf(t *testing.T, migration os.DirEntry) (version int) {
	_, err := fmt.Sscanf(migration.Name(), "%d_", &version)
	must(t, err)
	return version
}

// A stall holds one migration at its last statement, when all its work is done and none is committed.
type stall struct {
	begin   []string
	reached func() bool
	end     []string
}

func stallAt(t *testing.T, o store.Options, db *sql.DB, version int) stall {
	if o.URL == "" {
		database.Exec(t, db, `PRAGMA busy_timeout = 0`)
		return stall{
			begin: []string{fmt.Sprintf(`CREATE TRIGGER stall AFTER INSERT ON schema_versions WHEN new.version_id = %d
				BEGIN SELECT count(*) FROM events a, events b, events c, events d, events e, events f, events g; END`, version)},
			reached: func() bool {
				_, locked := db.Exec(`BEGIN IMMEDIATE; ROLLBACK`)
				return locked != nil
			},
			end: []string{`PRAGMA busy_timeout = 10000`, `DROP TRIGGER stall`},
		}
	}
	return stall{
		begin: []string{
			`SELECT pg_advisory_lock(1)`,
			`CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END'`,
			fmt.Sprintf(`CREATE TRIGGER stall AFTER INSERT ON schema_versions FOR EACH ROW WHEN (new.version_id = %d) EXECUTE FUNCTION stall()`, version),
		},
		reached: func() (waiting bool) {
			must(t, db.QueryRow(`SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'
				AND query ILIKE 'INSERT INTO schema_versions%')`).Scan(&waiting))
			return waiting
		},
		end: []string{`SELECT pg_advisory_unlock(1)`, `DROP TRIGGER stall ON schema_versions`},
	}
}

func TestAnUpgradeSurvivesAKillDuringEachMigration(t *testing.T) {
	for _, format := range []string{"v1", "v2"} {
		t.Run(format, func(t *testing.T) { upgradeWithKills(t, format) })
	}
}

func upgradeWithKills(t *testing.T, format string) {
	migrations, err := os.ReadDir("../../internal/store/migrations")
	must(t, err)
	database.EachBare(t, func(t *testing.T, o store.Options) {
		s, db := released(t, o, format)
		from := schemaVersion(t, db)
		for i, file := range migrations[1:] {
			previous, version := versionOf(t, migrations[i]), versionOf(t, file)
			if version <= from {
				continue
			}
			stall := stallAt(t, o, db, version)
			database.Exec(t, db, stall.begin...)
			upgrade := process.Command(s.flags("migrate")...)
			must(t, upgrade.Start())
			kill := sync.OnceFunc(func() {
				_ = upgrade.Process.Kill() // the version below shows if it had ended already
				_ = upgrade.Wait()
			})
			t.Cleanup(kill)
			rig.Eventually(t, fmt.Sprint("migration ", version), func() bool {
				var applied int
				err := db.QueryRow(`SELECT max(version_id) FROM schema_versions`).Scan(&applied)
				return err == nil && applied == previous && stall.reached()
			})
			kill()
			database.Exec(t, db, stall.end...)
			if got := schemaVersion(t, db); got != previous {
				t.Fatalf("after a kill during migration %d, the schema is version %d", version, got)
			}
		}
		s.opensWhole(t, "testdata/fixtures/"+format)
	})
}

func TestAnUpgradeKeepsNamesThatNobodyCouldTakeNow(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		s, db := released(t, o, "v1")
		database.Exec(t, db,
			`UPDATE players SET name = 'admin', name_key = 'admin' WHERE name = 'cs102-bob'`,
			`UPDATE players SET name = 'cs102-аda', name_key = 'cs102-аda', banned = FALSE WHERE name = 'mallory'`)
		server := s.serve()
		for key, name := range map[string]string{"cs102-bob": "admin", "mallory": "cs102-аda", "cs102-ada": "cs102-ada"} {
			p := rig.Join(t, server.Addr, as(key)...)
			p.Want("You are " + name + ".")
			p.Try("name "+strings.ToUpper(name[:1])+name[1:], "You are now")
		}
		rig.Join(t, server.Addr).Try("name cs102-adа", "looks too like a name in use")
	})
}

func TestABackupBeforeAnUpgradeSuitsTheOlderVersion(t *testing.T) {
	t.Parallel()
	s, db := released(t, database.BareSQLite(t), "v1")
	copied := database.BareSQLite(t)
	s.host("backup", filepath.Join(copied.Dir, store.FileName))
	original, backup := schemaVersion(t, db), schemaVersion(t, database.Connect(t, copied))
	if original != 1 || backup != 1 {
		t.Errorf("the database has schema version %d, and its backup %d", original, backup)
	}
	sameFields(t, newSite(t, copied).host(fixtureReports["games.json"]...), read(t, firstFixture, "games.json"))
}
