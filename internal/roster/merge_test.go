package roster_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// reimport compares a later file with the class that a first one made.
func reimport(t *testing.T, first, later string) (roster.Changes, error) {
	t.Helper()
	class := read(t, first, roster.Options{})
	return read(t, later, roster.Options{Earlier: class.Layout}).Compare(class.Layout, enrolled(class))
}

func TestStudentsAreMatchedByAnyID(t *testing.T) {
	t.Parallel()
	canvas := sample(t, "canvas.csv")
	for _, c := range []struct{ first, later, want string }{
		{canvas, sample(t, "canvas-new-login.csv"), "0 added, 1 is amarried, former map[1:aexample2]"},
		{canvas, "Student,SIS User ID,Section\n\"Example, Ada\",00123,Lab B\n", "0 added, 1 is aexample2, former map[]"},
		{"Name,Username,Student ID\nAda,ada,none\nBo,bo,none\n", "Name,Username,Student ID\nCy,cy,none\nBob,bo,none\n", "1 added, 2 is bo, former map[]"},
		{"Name,Username,Student ID\nAda,ada,none\n", "Name,Username,Student ID\nCy,cy,none\nAda E,ada,none\n", "1 added, 1 is ada, former map[]"},
		{"Username,Last Name,First Name\n#aexample2,Example,Ada\n", sample(t, "brightspace.csv"), "1 added, 1 is aexample2, former map[]"},
	} {
		changes, err := reimport(t, c.first, c.later)
		must(t, err)
		equal(t, fmt.Sprintf("%d added, %d is %s, former %v", len(changes.Added), changes.Updated[0].Player, changes.Updated[0].ID, changes.FormerIDs), c.want)
	}
	for later, want := range map[string][]string{
		"Student,ID,SIS Login ID\nAda,7002,aexample2\n":           {"line 2", "Example, Ada", "Núñez-Sample, Zoë"},
		"Student,ID,SIS Login ID\nAda,7001,new\nBo,9,aexample2\n": {"line 2 and line 3", "Example, Ada"},
		"Student,SIS User ID\nNew,00999\n":                        {"line 2 is a new student", "SIS Login ID"},
	} {
		_, err := reimport(t, canvas, later)
		wantError(t, err, want...)
	}
}

func TestLateAdditionsChangeNobodyElse(t *testing.T) {
	t.Parallel()
	changes, err := reimport(t, sample(t, "canvas.csv"), "SIS Login ID;Student\nnew1;Aaron, Al\nAExample2;Married, Ada\n")
	must(t, err)
	layout := read(t, sample(t, "canvas.csv"), roster.Options{}).Layout
	if len(changes.Added) != 1 || len(changes.Updated) != 1 || len(changes.Missing) != 3 || !reflect.DeepEqual(changes.Layout, layout) {
		t.Fatalf("got %+v", changes)
	}
	ada := changes.Updated[0]
	if ada.Player != 1 || ada.RealName != "Married, Ada" || ada.Section != "Lab A" || ada.Cells["id"] != "7001" {
		t.Errorf("got %+v", ada)
	}
}

func TestLostLeadingZerosAreRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Name,ID\nAda,00123\n", "Name,Student ID,ID\nAda,00123,7001\n"} {
		_, err := reimport(t, text, strings.ReplaceAll(text, ",00", ","))
		wantError(t, err, "line 2", `"00123"`, "leading zeros")
	}
}

func TestFindingAStudent(t *testing.T) {
	t.Parallel()
	students := enrolled(read(t, sample(t, "brightspace.csv"), roster.Options{}))
	students[0].Name, students[1].Name = "calm-owl-12", "aexample2" // who has taken her id for a name
	for text, want := range map[string]rules.PlayerID{"00123": 1, "#00123": 1, "example, ADA": 1, "Calm-Owl-12": 1, "@aexample2": 2, "sosample@example.org": 2} {
		found, err := roster.FindOne("cs102", students, text)
		if err != nil || found.Player != want {
			t.Errorf("%s: got %d, %v", text, found.Player, err)
		}
	}
	_, err := roster.FindOne("cs102", students, "aexample2")
	wantError(t, err, "any of 2 students", "@calm-owl-12")
}
