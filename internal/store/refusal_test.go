package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func TestALostDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	losses := map[string]func(path string) error{
		"is missing": os.Remove,
		"is empty":   func(path string) error { return os.Truncate(path, 0) },
	}
	servers := map[string]func(*testing.T, store.Options){
		"this build": func(t *testing.T, o store.Options) { open(t, o).end() },
		"the first release": func(t *testing.T, o store.Options) {
			must(t, os.Mkdir(filepath.Join(o.Dir, "run"), 0o700))
			must(t, os.WriteFile(filepath.Join(o.Dir, "run", "open.lock"), nil, 0o600))
			must(t, os.WriteFile(filepath.Join(o.Dir, store.FileName), nil, 0o600))
		},
	}
	for cause, lose := range losses {
		for name, serve := range servers {
			t.Run(name+"/"+cause, func(t *testing.T) {
				o := database.BareSQLite(t)
				path := filepath.Join(o.Dir, store.FileName)
				serve(t, o)
				must(t, lose(path))
				must(t, os.WriteFile(path+"-wal", []byte("may hold games"), 0o600))
				for _, o.Create = range []bool{false, true} {
					_, err := store.Open(t.Context(), o)
					failsWith(t, err, cause, "backup")
					failsWith(t, err, cause, "serve --new-database")
				}
				get(os.Stat(path + "-wal"))(t)

				o.StartAnew = true
				first := open(t, o)
				first.enrol("ada")
				first.end()
				get(open(t, o).PlayerNamed(t.Context(), "ada"))(t) // the flag never discards a database
			})
		}
	}
}

func TestAnotherProgramsPostgresIsRefused(t *testing.T) {
	t.Parallel()
	o := database.BarePostgres(t)
	db := database.Connect(t, o)
	for _, table := range []string{"invoices", "schema_versions"} {
		database.Exec(t, db, `CREATE TABLE `+table+` (n INTEGER)`)
		_, err := store.Open(t.Context(), o)
		failsWith(t, err, "another program's database: it has a table named invoices", "empty database")
	}
}

func TestAWrongEncodingIsNamed(t *testing.T) {
	t.Parallel()
	o := database.BarePostgres(t)
	db := database.Connect(t, o)
	ascii := o
	ascii.URL = strings.Replace(o.URL, "/test", "/ascii", 1)
	var name string
	must(t, db.QueryRow(`SELECT replace(current_database(), 'test', 'ascii')`).Scan(&name))
	database.Exec(t, db, `CREATE DATABASE `+name+` ENCODING 'SQL_ASCII' TEMPLATE template0`)
	_, err := store.Open(t.Context(), ascii)
	failsWith(t, err, "encoding SQL_ASCII", "--encoding=UTF8")

	// One that is in use already still opens.
	open(t, o).end()
	database.Exec(t, db, `UPDATE pg_database SET encoding = pg_char_to_encoding('SQL_ASCII') WHERE datname = current_database()`)
	var warning error
	o.Warn = func(err error) { warning = err }
	open(t, o)
	failsWith(t, warning, "encoding SQL_ASCII", "pg_dump")
}

func TestABadCertificateFileIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "text.pem"), []byte("no certificate"), 0o600))
	for file, cause := range map[string]string{"absent.pem": "absent.pem, which the database URL needs", "text.pem": "TLS settings"} {
		url := "postgres://u:" + database.Password + "@127.0.0.1/games?sslmode=verify-full&sslrootcert=" + filepath.Join(dir, file)
		_, err := store.Open(t.Context(), store.Options{URL: url})
		failsWith(t, err, cause, "sslrootcert")
		if strings.Contains(err.Error(), database.Password) {
			t.Errorf("the password is in %v", err)
		}
	}
}

func TestPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	o := database.BehindPgBouncer(t, database.BarePostgres(t))
	a, b := open(t, o), open(t, o)
	s := a.sit(a.enrol("ada"), large).do(gamelog.Move)
	get(a.node.Poll(t.Context(), a.now))(t)
	if visits := get(b.Visits(t.Context()))(t); len(visits) != 1 {
		t.Errorf("the other server sees the visits %v", visits)
	}
	s.finish()
	if faults := b.faults(); faults != "" {
		t.Error(faults)
	}
}
