package class_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestImportingAgain(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		state := func() string { return s.grace.run("class show cs102 --csv") + s.boss.run("player list --csv") }
		before := state()
		contains(t, before, "player,real_name,section,id,games,last_seen\n"+s.students["alovelace2"].player+`,"Lovelace, Augusta",Lab A,alovelace2,0,`+"\n")

		again := s.grace.feed("class import cs102 -", canvas)
		equal(t, again.Stdout, "player,code,real_name,section,id\n")
		contains(t, again.Stderr, "0 added, 0 updated, 4 unchanged")
		failed := s.grace.conn.Run("class import cs102 -", client.Stdin(canvas+"\"New, Al\",7005,00127,anew,Lab A,\n\"Gap, Bo\",7006,00128,,Lab A,\n"))
		contains(t, fmt.Sprint(failed.Status, failed.Stdout, failed.Stderr), `1gridmatch: line 8 has no id in the column "SIS Login ID"`)
		equal(t, state(), before)

		changed := strings.NewReplacer("alovelace2,Lab A", "alovelace2,Lab B", `"Núñez-Sample, Zoë",7002,00124,znunez`, `"Aaron, Al",7005,00127,aaaron`)
		late := s.grace.feed("class import cs102 -", changed.Replace(canvas))
		equal(t, column(t, late.Stdout, "id"), "aaaron")
		contains(t, late.Stderr, "1 added, 1 updated, 2 unchanged", "No longer in the file", "Núñez-Sample, Zoë")
		s.seat("alovelace2").Exit()
		rig.Eventually(t, "the sign-in to be noted", func() bool {
			return strings.Contains(s.grace.run("class show cs102 --csv"), "Lab B,alovelace2,0,2027-01-05T10:00")
		})
		equal(t, column(t, s.grace.run("class show cs102 --csv"), "id"), "alovelace2 znunez sosample sosample7 aaaron")
		equal(t, s.grace.run("class list --csv"), "class,students,teachers\ncs102,5,grace\n")
	})
}

func TestTwoImportsAtOnceMakeEachStudentOnce(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, other := newSchool(t, o), rig.Start(t, o)
		var names strings.Builder
		for i := range 300 {
			fmt.Fprintln(&names, "Student number", i)
		}
		admin := user{t: t, conn: client.Dial(t, other.Addr, other.Admin...)}
		admin.run("whoami")
		before := len(table(t, admin.run("player list --csv")))
		var results [2]client.Result
		var imports sync.WaitGroup
		for i, conn := range []*client.Conn{s.alan.conn, admin.conn} {
			imports.Go(func() { results[i] = conn.Run("class import cs101 -", client.Stdin(names.String())) })
		}
		imports.Wait()
		printed := strings.Count(results[0].Stdout+results[1].Stdout, ",,Student number")
		players := len(table(t, admin.run("player list --csv"))) - before
		if printed != 300 || players != 300 {
			t.Errorf("%d codes and %d players, after %q and %q", printed, players, results[0].Stderr, results[1].Stderr)
		}
	})
}

func TestLostCodes(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		ada := s.students["alovelace2"]
		for _, way := range []string{ada.player, "ALovelace2", "00123", "'Lovelace, Augusta'", "augusta lovelace"} {
			fresh := codes(t, s.grace.run("class code cs102 "+way))["alovelace2"]
			if fresh.player != ada.player || fresh.code == ada.code {
				t.Errorf("%s: got %v, and had %v", way, fresh, ada)
			}
		}
		s.grace.refused(`class code cs102 "Samwise O'Sample"`, "any of 2 students", "id sosample)", "id sosample7)")
		s.grace.refused("class code cs102 nobody", "no student")
		s.grace.refused("match new --class cs102 --title Lab 1", "put the whole command in quotes")
		s.grace.refused("player list", "gridmatch: player list is for admins only")
		s.grace.refused("class code cs102", "one student or --all")

		old := s.students["znunez"].code
		output := s.grace.run("class code cs102 --all")
		s.students = codes(t, output)
		s.seat("znunez").Exit()
		rig.Join(t, s.Addr).Try("login "+old+"\n", "nobody's sign-in code")
		contains(t, s.user().feed("class cards", output).Stdout, "Núñez-Sample, Zoë", "ssh guest@play.example.org", "login "+s.students["znunez"].code)
	})
}

func TestNamesAreText(t *testing.T) {
	t.Parallel()
	s := newSchool(t, database.SQLite(t))
	imported := s.alan.feed("class import cs101 -", "Name,ID,Section\n=cmd|' /C calc'!A0,1,@A\n<img src=x onerror=alert(1)>,2,\n\x1b]0;owned\a\u009b2J,3,\n'); DROP TABLE students;--,4,\n").Stdout
	csv := imported + s.alan.run("class show cs101 --csv") + s.alan.run("class marks cs101 --all") + s.alan.run("class code cs101 --all")
	if strings.Count(csv, "'=cmd") != 4 || strings.Count(csv, "'@A") != 4 {
		t.Errorf("a formula is not guarded:\n%s", csv)
	}
	slips := s.alan.feed("class cards", imported).Stdout
	shown := s.alan.run("class show cs101", "'); DROP TABLE students;--") + s.alan.run("class remove cs101 3")
	if strings.Contains(slips, "<img") || strings.ContainsAny(csv+slips+shown, "\x1b\a\u009b") {
		t.Errorf("markup or an escape got through:\n%q\n%q", slips, shown)
	}
}

// stored returns every byte that a database keeps of its rows, live or deleted.
func stored(t *testing.T, o store.Options) string {
	t.Helper()
	var all []byte
	if o.URL != "" {
		db := database.Connect(t, o)
		database.Exec(t, db, `CHECKPOINT`)
		err := db.QueryRow(`SELECT string_agg(pg_read_binary_file(pg_relation_filepath(oid)), '') FROM pg_class
			WHERE relkind IN ('r', 'i', 't') AND (oid >= 16384 OR relname = 'pg_statistic')`).Scan(&all)
		if err != nil {
			t.Fatal(err)
		}
		return string(all)
	}
	err := filepath.WalkDir(o.Dir, func(path string, entry fs.DirEntry, err error) error {
		// Closing the -shm file would drop this process's locks on it.
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "-shm") {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(all, data...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(all)
}

func TestDeletingErasesRealNames(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		s.grace.feed("class import cs102 -", strings.ReplaceAll(canvas, "Lovelace,", "King,"))
		s.alan.feed("class import cs101 -", "Kept Elsewhere\n")
		if o.URL != "" {
			database.Exec(t, database.Connect(t, o), `ANALYZE`)
		}
		holds := func(want bool, texts ...string) {
			t.Helper()
			// PostgreSQL keeps a deleted row for as long as an older transaction might read it.
			rig.Eventually(t, fmt.Sprintf("%q being in the database's files to be %v", texts, want), func() bool {
				bytes := stored(t, o)
				return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(bytes, text) != want })
			})
		}
		holds(true, "Zoë", "znunez", "Augusta")
		holds(false, "8.125")

		s.grace.run("class remove cs102 znunez", "no longer in cs102")
		holds(false, "Zoë", "znunez")
		s.grace.refused("class delete cs102", "nothing was deleted")
		s.grace.run("class delete cs102 --yes", "live on")
		holds(false, "Lovelace", "Augusta", "alovelace2", "sosample")
		holds(true, "Kept Elsewhere")
		s.seat("znunez").Exit()
		s.seat("sosample").Exit()
		s.grace.refused("class list", "not a teacher")
	})
}

func TestErasingALargeClassSaysThatItHasBegun(t *testing.T) {
	t.Parallel()
	s := newSchool(t, database.SQLite(t))
	var names strings.Builder
	for i := range 100 {
		fmt.Fprintln(&names, "Pupil", i)
	}
	s.alan.feed("class import cs101 -", names.String())
	result := s.boss.feed("class delete cs101 --erase --yes", "")
	equal(t, result.Stderr, "Erasing 100 players and their games. This can take a while.\n")
	equal(t, result.Stdout, "cs101 is deleted, with 100 players.\n")
}

func TestErasingAClassSparesStaff(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		assistant := s.students["znunez"].player
		s.boss.run("class teacher add cs101 " + assistant)
		ada := s.seat("alovelace2")
		game := ada.Finish()
		s.grace.refused("class delete cs102 --erase --yes", "only an admin")
		erasing := s.boss.conn.Start("class delete cs102 --erase --yes")
		erasing.WaitFor("with 3 players")
		contains(t, erasing.Raw(), "] 1 of 3 players", "] 3 of 3 players")
		equal(t, strings.TrimSpace(erasing.Screen()), "cs102 is deleted, with 3 players.")
		ada.Expect("no longer exists")
		equal(t, column(t, s.boss.run("player list --player '*-*-*' --csv"), "player"), assistant)
		s.boss.refused("log "+game, "no game")
		s.boss.run("verify", "No faults")
	})
}
