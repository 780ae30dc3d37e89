package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"

	"example.org/gridmatch/internal/fault"
)

// A released migration never changes: add a file with the next number.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// In a migration, /*sqlite ... */ and /*postgres ... */ hold text for one database.
var onlyFor = map[goose.Dialect]*regexp.Regexp{
	goose.DialectSQLite3:  regexp.MustCompile(`(?s)/\*sqlite (.*?) \*/`),
	goose.DialectPostgres: regexp.MustCompile(`(?s)/\*postgres (.*?) \*/`),
}

// afterMigration holds, by version, the work that SQL cannot do. It runs in the
// migration's transaction.
var afterMigration = map[int64]write{2: fillLooks, 3: fillForms, 6: fillLooks}

const versionTable = "schema_versions"

func migrations(b backend) []*goose.Migration {
	files, _ := migrationFiles.ReadDir("migrations") // embedded, so neither read can fail
	var all []*goose.Migration
	for _, file := range files {
		number, _, _ := strings.Cut(file.Name(), "_")
		version, _ := strconv.ParseInt(number, 10, 64) // goose refuses the 0 of a name with no number
		text, _ := migrationFiles.ReadFile("migrations/" + file.Name())
		run := func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, onlyFor[b.dialect().name].ReplaceAllString(string(text), "$1"))
			if err != nil || afterMigration[version] == nil {
				return err
			}
			return afterMigration[version](ctx, newRunner(tx, b))
		}
		all = append(all, goose.NewGoMigration(version, &goose.GoFunc{RunTx: run}, nil))
	}
	return all
}

// migrate has no time limit, since it may have every game to go through.
func migrate(ctx context.Context, db *sql.DB, b backend, applied []int64) error {
	all := migrations(b)
	if !slices.ContainsFunc(all, func(m *goose.Migration) bool { return !slices.Contains(applied, m.Version) }) {
		return nil
	}
	if err := refuseIfInUse(ctx, b); err != nil {
		return err
	}
	// The provider is not closed, because that would close db.
	provider, err := goose.NewProvider(b.dialect().name, db, nil, goose.WithGoMigrations(all...),
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true), goose.WithAllowOutofOrder(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot set up the database: %w", err)
	}
	return nil
}

// refuseIfInUse keeps the tables from changing under a running server. It can only
// be an older one, since this version would have migrated the database already.
func refuseIfInUse(ctx context.Context, b backend) error {
	inUse, err := b.inUse(ctx)
	if err != nil || !inUse {
		return err
	}
	return fault.Hint(errors.New("an older GridMatch is still using the database, so this version cannot bring it up to date"),
		"stop every server of the older version, and then try again; nothing has been changed")
}

// foreign reports whether a database with these tables is another program's. The
// version table alone is what a first start leaves if it is cut short.
func foreign(tables []string) bool {
	ours := slices.Contains(tables, versionTable) && slices.Contains(tables, "player_keys")
	return !ours && slices.ContainsFunc(tables, func(name string) bool { return name != versionTable })
}

// appliedVersions refuses a database that a newer build has migrated.
func appliedVersions(ctx context.Context, q *runner, tables []string) ([]int64, error) {
	if !slices.Contains(tables, versionTable) {
		return nil, nil
	}
	applied, err := list(ctx, q, scanOne[int64], `SELECT version_id FROM `+versionTable)
	if len(applied) == 0 {
		return nil, err
	}
	all := migrations(q.backend)
	version, known := slices.Max(applied), all[len(all)-1].Version
	if version > known {
		return nil, fault.Hint(fmt.Errorf("the database is from a newer GridMatch: its schema is version %d, and this build knows up to %d", version, known),
			"upgrade gridmatch, or restore a backup made by this version")
	}
	return applied, nil
}
