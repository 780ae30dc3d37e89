package roster_test

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// someMarks has 87.5, an excuse, an absence and a mark over 100, in the roster's order.
var someMarks = map[rules.PlayerID]rules.Mark{
	1: {Source: rules.MarkEntry, Percent: 87.5, Counts: true}, 2: {Source: rules.MarkExcused},
	3: {Source: rules.MarkAbsent}, 4: {Source: rules.MarkEntry, Percent: 104, Counts: true},
}

// export returns a roster's file of marks and the advice that comes with it.
func export(t *testing.T, text, title string, points float64) (file, advice string) {
	t.Helper()
	imported := read(t, text, roster.Options{})
	if points > 0 {
		imported.Layout = roster.WithPoints(imported.Layout, title, points)
	}
	upload, err := roster.NewUpload(imported.Layout, []roster.Assignment{{Title: title, Marks: someMarks}})
	must(t, err)
	var out strings.Builder
	must(t, upload.Write(&out, slices.DeleteFunc(enrolled(imported), func(s rules.Student) bool { return !upload.HasMark(s) })))
	return out.String(), strings.Join(append(upload.Maximums(), upload.Advice()...), "\n")
}

func parse(t *testing.T, text string, separator rune) [][]string {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	rows, err := reader.ReadAll()
	must(t, err)
	return rows
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// The rules are those of lib/gradebook_importer.rb in Canvas's source.
func TestCanvasTakesItsFile(t *testing.T) {
	t.Parallel()
	file, _ := export(t, sample(t, "canvas-semicolon.csv"), "quiz 1", 0)
	equal(t, file, `Student;ID;SIS User ID;SIS Login ID;Section;Quiz 1 (5501)
"    Points Possible";;;;;10
Example, Ada;7001;00123;aexample2;Lab A;87.5%
Núñez-Sample, Zoë;7002;00124;znunezsample;Lab A;EX
O'Sample, Sam;7004;00126;sosample7;Lab B;100%
`)
	// It finds the identity columns by their places, and knows no tab.
	header := regexp.MustCompile(`^(Student|LastName,FirstName),ID,((SIS User ID,)?SIS Login ID,)?Section,Lab 1$`)
	for _, text := range []string{
		sample(t, "canvas.csv"), "Section\tSIS Login ID\tEmail\tID\tStudent\nA\tada\ta@example.org\t7001\tAda\n", "Student,ID\nAda,7001\n",
		"LastName,FirstName,ID,SIS User ID\nExample,Ada,7001,1\n", "Name,ID,SIS Login ID\nAda,7001,ada\n",
	} {
		file, _ := export(t, text, "Lab 1", 0)
		rows := parse(t, file, ',')
		last := len(rows[0]) - 1
		if !header.MatchString(strings.Join(rows[0], ",")) || !strings.Contains(rows[1][0], "Points Possible") || rows[1][last] != "100" ||
			rows[2][0] == "" || rows[2][slices.Index(rows[0], "ID")] != "7001" || rows[2][last] != "87.5%" {
			t.Errorf("Canvas would not take:\n%s", file)
		}
	}
	_, advice := export(t, sample(t, "canvas.csv"), "Final Score, week 3", 0)
	wantText(t, advice, `Canvas ignores a column headed "Final Score, week 3"`)
	_, advice = export(t, "Student,ID,Lab (1),Lab (2)\nAda,7001,,\n", "Lab", 0)
	wantText(t, advice, `under "Lab (1)"`, `"Lab (2)"`)
}

// The rules are those of grade/import/csv/classes/load_data.php in Moodle's source.
func TestMoodleTakesItsFile(t *testing.T) {
	t.Parallel()
	_, err := roster.NewUpload(read(t, sample(t, "moodle.xlsx"), roster.Options{}).Layout, []roster.Assignment{{Title: "Lab 1"}})
	wantError(t, err, "Moodle", "--points")
	for _, points := range []float64{1, 7.5, 15, 33.33, 100, 1000} {
		file, advice := export(t, sample(t, "moodle.csv"), "Lab 1", points)
		wantText(t, advice, `separator Comma, map from "Email address"`)
		for _, row := range parse(t, file, ',')[1:] {
			mark, err := strconv.ParseFloat(row[5], 64)
			if err != nil || mark > points || mark < 0.87*points || row[3] == "" {
				t.Errorf("out of %v, Moodle would refuse or misread %q", points, row)
			}
		}
	}
	file, _ := export(t, "First name,Surname,Email address,Quiz: Lab 1 (Percentage),Quiz: Lab 1 (Real),Last downloaded from this course\nAda,Example,a@example.org,-,-,1\n", "Lab 1", 20)
	equal(t, file, "First name,Surname,Email address,Quiz: Lab 1 (Real)\nAda,Example,a@example.org,17.5\n")
}

// The rules are those of Blackboard's help page on uploading Grade Center items.
func TestBlackboardTakesItsFile(t *testing.T) {
	t.Parallel()
	file, advice := export(t, sample(t, "blackboard.xls"), "Quiz 1", 0)
	equal(t, file, "Last Name\tFirst Name\tUsername\tStudent ID\tQuiz 1 [Total Pts: 10] |664001\n"+
		"Example\tAda\taexample2\t00123\t8.75\nO'Sample\tSam\tsosample7\t00126\t10\n")
	wantText(t, advice, `"Quiz 1" is marked out of 10;`, "ends in .xls")
	file, advice = export(t, "Last Name;First Name;Username;Lab 2 [Total Pts: 7,5 Score] |12\nExample;Ada;aexample2;\n", "Lab 1", 40)
	equal(t, file, `"Last Name","First Name","Username","Lab 1"`+"\n"+`"Example","Ada","aexample2","35"`+"\n")
	wantText(t, advice, "text column", "Make the column first")
}

// The rules are those of D2L's article on importing grades.
func TestBrightspaceTakesItsFile(t *testing.T) {
	t.Parallel()
	file, _ := export(t, sample(t, "brightspace.csv"), "Quiz 1", 0)
	equal(t, file, "Username,Quiz 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#aexample2,8.75,#\n")
	file, _ = export(t, "OrgDefinedId;Last Name;First Name;End-of-Line Indicator\n#00123;Example;Ada;#\n", "Lab 1", 50)
	equal(t, file, "OrgDefinedId,Lab 1 Points Grade,End-of-Line Indicator\n#00123,43.75,#\n")
}

func TestOtherRostersAreMarkedOutOf100(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"names.txt":            "Name,'=Lab 1\nAda Example,87.5\n",
		"google-classroom.csv": "Last Name,First Name,Email Address,'=Lab 1\nExample,Ada,aexample2@example.org,87.5\n",
	} {
		file, _ := export(t, sample(t, name), "=Lab 1", 0)
		equal(t, file, want)
	}
}

func TestMaximumsOutlastLaterImports(t *testing.T) {
	t.Parallel()
	first := read(t, sample(t, "blackboard.xls"), roster.Options{})
	layout := roster.WithPoints(roster.WithPoints(first.Layout, "Lab 1", 20), "Lab 2", 30)
	later := read(t, "Username,Lab 1 |71,Lab 2 [Total Pts: 5] |72,\"Lab 3 [Total Pts: 1,000] |73\"\naexample2,,,\n", roster.Options{Earlier: layout, NameColumns: []string{"Username"}})
	changes, err := later.Compare(layout, enrolled(first))
	must(t, err)
	want := []rules.GradeColumn{
		{Title: "Lab 1", Heading: "Lab 1 |71", Points: 20}, {Title: "Lab 2", Heading: "Lab 2 [Total Pts: 5] |72", Points: 5},
		{Title: "Lab 3", Heading: "Lab 3 [Total Pts: 1,000] |73"}, first.Layout.Grades[0],
	}
	if !slices.Equal(changes.Layout.Grades, want) {
		t.Errorf("got %+v", changes.Layout.Grades)
	}
}
