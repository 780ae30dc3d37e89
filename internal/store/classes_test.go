package store_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// intake returns an import of new students, whose players are named prefix-0,
// prefix-1 and so on.
func intake(class rules.Class, prefix string, students int) store.Import {
	class.Layout = rules.RosterLayout{Separator: ';', Columns: []string{"Name", "ID"}, IDColumn: "ID"}
	in := store.Import{Class: class}
	for i := range students {
		player := rules.Player{ID: rules.NewPlayerID(), Name: fmt.Sprint(prefix, "-", i), Size: small, Reached: small}
		id := fmt.Sprintf("00%s%d", prefix, i)
		in.Newcomers = append(in.Newcomers, store.Newcomer{Player: player, Code: rules.CodeHash("code " + player.Name)})
		in.Students = append(in.Students, rules.Student{
			Class: class.ID, Player: player.ID, Name: player.Name, RealName: "Zoë " + id, ID: id, Cells: map[string]string{"id": id},
		})
	}
	return in
}

func TestImportIsAllOrNothing(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, ctx := open(t, o), t.Context()
		class := get(p.NewClass("CS102", p.now))(t)
		_, err := p.NewClass("cs102", p.now)
		refused(t, err, rules.ErrNameTaken)

		p.enrol("a-119")
		refused(t, p.Import(intake(class, "a", 120), p.now), rules.ErrNameTaken)
		players := get(p.Activities(ctx, "", 0, "", 500))(t)
		if len(players) != 1 || get(p.Class(ctx, class.ID))(t).Layout.Imported() {
			t.Fatalf("a refused import left %d players, or its layout", len(players))
		}

		first := intake(class, "b", 120)
		must(t, p.Import(first, p.now))
		refused(t, p.Import(intake(class, "c", 1), p.now), store.ErrRosterChanged)
		if !reflect.DeepEqual(get(p.Roster(ctx, class.ID))(t), first.Students) {
			t.Error("the roster is not as it was imported")
		}
		if get(p.PlayerWithCode(ctx, "code b-119"))(t).Name != "b-119" {
			t.Error("a code signs in as somebody else")
		}
		free := get(p.FreeNames(ctx, []string{"b-119", "B-l", "d-1"}))(t)
		if !slices.Equal(free, []string{"d-1"}) {
			t.Errorf("free names: %v", free)
		}

		late := intake(get(p.ClassNamed(ctx, "cs102"))(t), "c", 1)
		first.Students[0].Section = "Lab B"
		late.Students = append(late.Students, first.Students[0])
		must(t, p.Import(late, p.now))
		if !reflect.DeepEqual(get(p.Roster(ctx, class.ID))(t), append(first.Students, late.Students[0])) {
			t.Error("a second import should change a row in its place, and add one at the end")
		}
	})
}

func TestStaffAreNobodysPupils(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p, ctx := open(t, o), t.Context()
		class, other := get(p.NewClass("cs102", p.now))(t), get(p.NewClass("cs101", p.now))(t)
		in := intake(class, "a", 3)
		must(t, p.Import(in, p.now))
		pupil, assistant, admin := in.Students[0].Player, in.Students[1].Player, in.Students[2].Player
		teacher, stranger := p.enrol("grace").ID, p.enrol("mallory").ID
		must(t, p.AddTeacher(class.ID, teacher, ""))
		must(t, p.AddTeacher(other.ID, assistant, ""))
		must(t, p.Link(admin, "key"))
		must(t, p.MarkAdmin(admin, "key"))

		pupils := get(p.Pupils(ctx, teacher))(t)
		restored := get(p.RestoreStudents(class.ID, map[rules.PlayerID]rules.CodeHash{pupil: "1", assistant: "2", admin: "3", stranger: "4"}, false))(t)
		if !slices.Equal(pupils, []rules.PlayerID{pupil}) || !slices.Equal(restored, pupils) {
			t.Errorf("pupils %v, restored %v, and wanted only %v", pupils, restored, pupil)
		}
		if get(p.PlayerWithCode(ctx, "1"))(t).ID != pupil || get(p.PlayerWithCode(ctx, "code a-1"))(t).ID != assistant {
			t.Error("the codes are wrong")
		}
	})
}

// BenchmarkImport also reports how long other players' moves have to wait.
func BenchmarkImport(b *testing.B) {
	for name, kind := range database.Kinds() {
		for _, students := range []int{200, 2000} {
			b.Run(fmt.Sprint(name, "/", students), func(b *testing.B) {
				var held, latest time.Duration
				o := kind(b)
				o.Committed = func(d time.Duration) { latest = d }
				s, err := store.Open(b.Context(), o)
				if err != nil {
					b.Fatal(err)
				}
				defer s.Close()
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					class, err := s.NewClass(fmt.Sprint("class", i), time.Now())
					if err == nil {
						err = s.Import(intake(class, class.Name, students), time.Now())
					}
					if err != nil {
						b.Fatal(err)
					}
					held += latest
				}
				b.ReportMetric(held.Seconds()*1000/float64(b.N), "ms-held")
			})
		}
	}
}
