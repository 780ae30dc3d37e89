package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"regexp"

	"github.com/pressly/goose/v3"

	"example.org/gridmatch/internal/fault"
)

// A released migration never changes: add a file with the next number.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var sqliteOnly = regexp.MustCompile(`/\*sqlite (.*?) \*/`)

const versionTable = "schema_versions"

func migrations(name goose.Dialect) []*goose.Migration {
	files, _ := migrationFiles.ReadDir("migrations") // embedded, so neither read can fail
	var all []*goose.Migration
	for i, file := range files {
		text, _ := migrationFiles.ReadFile("migrations/" + file.Name())
		if name == goose.DialectSQLite3 {
			text = sqliteOnly.ReplaceAll(text, []byte("$1"))
		}
		all = append(all, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, string(text))
			return err
		}}, nil))
	}
	return all
}

func migrate(ctx context.Context, db *sql.DB, name goose.Dialect) error {
	// The provider is not closed, because that would close db.
	provider, err := goose.NewProvider(name, db, nil,
		goose.WithGoMigrations(migrations(name)...), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot set up the database: %w", err)
	}
	return nil
}

// refuseNewer needs the version table to exist.
func refuseNewer(ctx context.Context, db *sql.DB, name goose.Dialect) error {
	var version int
	if err := db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+versionTable).Scan(&version); err != nil {
		return err
	}
	if known := len(migrations(name)); version > known {
		return fault.Hint(fmt.Errorf("the database is from a newer GridMatch: its schema is version %d, and this build knows up to %d", version, known),
			"upgrade gridmatch, or restore a backup made by this version")
	}
	return nil
}
