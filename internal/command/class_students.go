package command

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// mostNameWords lets a real name go without quotes, which ssh would take off anyway.
const mostNameWords = 10

func showClassCommand(e Env) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "show CLASS", Short: "List a class's students: who is who, and when each was last here", Args: Args(1, 1),
		RunE: e.signedIn(func(ctx context.Context, c call, args []string) error {
			taught, err := c.Classes.Open(ctx, c.session, args[0])
			if err != nil {
				return err
			}
			students, err := taught.Attendance(ctx)
			if err != nil {
				return err
			}
			return report[class.Attendance, studentRecord]{
				record: newStudentRecord, empty: taught.Name + " has no students: `class import` adds them.",
				text: func(all []class.Attendance, _ bool) []string {
					return studentTable(all, c.Clock.Zone).Lines(e.output())
				},
			}.print(e.Console, as, onePage(students))
		}),
	}
	as.flags(cmd)
	return cmd
}

type studentRecord struct {
	Player   string  `json:"player"`
	RealName string  `json:"real_name"`
	Section  string  `json:"section"`
	ID       string  `json:"id"`
	Games    int     `json:"games"`
	LastSeen *string `json:"last_seen"`
}

func newStudentRecord(s class.Attendance) studentRecord {
	return studentRecord{
		Player: s.Name, RealName: s.RealName, Section: s.Section, ID: s.ID, Games: s.Activity.Games,
		LastSeen: instant(s.Activity.LastSeen),
	}
}

func studentTable(students []class.Attendance, zone *time.Location) wording.Table {
	t := wording.Table{Columns: []wording.Column{
		{Title: "Player", Kind: wording.FullName}, {Title: "Real name", Kind: wording.FullName},
		{Title: "Section", Kind: wording.FullName}, {Title: "ID", Kind: wording.FullName},
		{Title: "Games", Kind: wording.Number}, {Title: "Last seen"},
	}}
	for _, s := range students {
		t.Rows = append(t.Rows, []string{s.Name, s.RealName, s.Section, s.ID, fmt.Sprint(s.Activity.Games), lastSeen(s.Activity, zone)})
	}
	return t
}

func lastSeen(a rules.Activity, zone *time.Location) string {
	if a.LastSeen.IsZero() {
		return "never"
	}
	return a.LastSeen.In(zone).Format("2006-01-02 15:04")
}

func newCodesCommand(e Env) *cobra.Command {
	var all bool
	var as fileFormat
	cmd := &cobra.Command{
		Use: "code CLASS STUDENT|--all", Short: "Replace a student's sign-in code, or everybody's", Args: Args(1, 1+mostNameWords),
		Long: "Replace a student's sign-in code, or everybody's, end their sessions, and drop their passwords and keys.\nTheir games and marks stay. " +
			"STUDENT is a player, an id or a real name.",
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			if all == (len(args) > 0) {
				return Usage(errors.New("give either one student or --all"))
			}
			students, err := chooseStudents(ctx, c, args)
			if err != nil {
				return err
			}
			slips, staff, err := c.NewCodes(students)
			if err != nil {
				return err
			}
			if !all && len(staff) > 0 {
				return fault.Hint(fmt.Errorf("%s is also a teacher or an admin, so only an admin can replace their code", staff[0].Name),
					"an admin runs `player code %s`", staff[0].Name)
			}
			for _, student := range staff {
				e.note("%s is also a teacher or an admin, and keeps their code.", describeStudent(student))
			}
			return e.printCodes(slips, as)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "every student; the slips that they have stop working")
	as.flags(cmd)
	return cmd
}

// chooseStudents returns the student who is named, or with no name all of them.
func chooseStudents(ctx context.Context, c class.Class, named []string) ([]rules.Student, error) {
	if len(named) == 0 {
		return c.Roster(ctx)
	}
	student, err := c.Student(ctx, strings.Join(named, " "))
	return []rules.Student{student}, err
}

func removeStudentCommand(e Env) *cobra.Command {
	var sure bool
	cmd := &cobra.Command{
		Use: "remove CLASS STUDENT", Short: "Erase a student's row of the roster, with their marks; their player lives on", Args: Args(2, 1+mostNameWords),
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			student, err := c.Student(ctx, strings.Join(args, " "))
			if err != nil {
				return err
			}
			if !sure {
				if err := e.confirmRemoval(ctx, c, student); err != nil {
					return err
				}
			}
			if err := c.Remove(ctx, student); err != nil {
				return err
			}
			e.println(fmt.Sprintf("%s is no longer in %s. The player lives on, with no real name.", describeStudent(student), c.Name))
			return nil
		}),
	}
	cmd.Flags().BoolVar(&sure, "yes", false, "do not ask first")
	return cmd
}

// confirmRemoval asks only if the student has marks to lose.
func (e Env) confirmRemoval(ctx context.Context, c class.Class, student rules.Student) error {
	marks, err := c.MarksOf(ctx, student)
	if err != nil || len(marks) == 0 {
		return err
	}
	e.println(fmt.Sprintf("%s would lose %s:", describeStudent(student), wording.Count(len(marks), "mark")))
	for _, mark := range marks {
		what := describeMark(mark.Mark)
		if mark.Source == rules.MarkAbsent {
			what = "an entry whose time has not ended"
		}
		e.println(fmt.Sprintf("  %s: %s", wording.Isolated(mark.Title), what))
	}
	if !e.Console.IsTerminal() {
		return fault.Hint(errors.New("nobody was removed"), "to go ahead, add --yes")
	}
	if !e.confirm(ctx, "Remove the student, and lose those for good? (yes/no) ") {
		return notConfirmed("nobody was removed")
	}
	return nil
}
