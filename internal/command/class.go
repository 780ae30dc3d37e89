package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/wording"
)

func classCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "class", Short: "Keep a class: its roster, sign-in slips and marks", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown,
		Example: "  class import cs102 - < roster.csv > codes.csv\n  class cards < codes.csv > slips.html\n  class marks cs102 > marks.csv",
	}
	teacher := &cobra.Command{Use: "teacher", Short: "Add or remove a class's teacher (admins only)", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	teacher.AddCommand(addTeacherCommand(e), removeTeacherCommand(e))
	cmd.AddCommand(newClassCommand(e), teacher, listClassesCommand(e), deleteClassCommand(e),
		importRosterCommand(e), showClassCommand(e), newCodesCommand(e), cardsCommand(e), marksCommand(e), setMarkCommand(e), removeStudentCommand(e))
	return cmd
}

// teaching makes a command for the teachers of the class that its first argument names.
func (e Env) teaching(run func(ctx context.Context, c class.Class, args []string) error) runFunc {
	return e.signedIn(func(ctx context.Context, c call, args []string) error {
		taught, err := c.Classes.Open(ctx, c.session, args[0])
		if err != nil {
			return err
		}
		return run(ctx, taught, args[1:])
	})
}

func newClassCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "new CLASS", Short: "Make a class (admins only)", Args: Args(1, 1),
		RunE: e.signedIn(func(ctx context.Context, c call, args []string) error {
			name, err := class.CheckName(args[0])
			if err != nil {
				return Usage(err)
			}
			if err := c.Classes.Create(ctx, c.session, name); err != nil {
				return err
			}
			e.println(fmt.Sprintf("Made the class %s.", name),
				fmt.Sprintf("To add its students: class import %s - < roster.csv > codes.csv", name),
				fmt.Sprintf("To add a teacher:    class teacher add %s PLAYER", name))
			return nil
		}),
	}
}

// linkAdvice is for a new teacher, since a command over SSH knows its caller by key alone.
const linkAdvice = "They connect with their own SSH key, type login and this code, and then type link."

func addTeacherCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "add CLASS PLAYER", Short: "Make a player a teacher, and make the player if there is none", Args: Args(2, 1+mostNameWords),
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			made, err := c.AddTeacher(ctx, strings.Join(args, " "))
			switch {
			case err != nil:
				return err
			case made.Already:
				e.println(fmt.Sprintf("%s was a teacher of %s already, so nothing changed.", made.Name, c.Name))
			case made.Created:
				e.println(fmt.Sprintf("%s is a new player, and a teacher of %s.", made.Name, c.Name), wording.Code(made.Code), linkAdvice)
			case made.Code != "":
				e.println(fmt.Sprintf("%s is now a teacher of %s.", made.Name, c.Name), wording.Code(made.Code),
					"They are also a student, whose own teachers could sign in as them, so this replaces their old code, password and keys.", linkAdvice)
			default:
				e.println(fmt.Sprintf("%s is now a teacher of %s.", made.Name, c.Name))
			}
			return nil
		}),
	}
}

func removeTeacherCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "remove CLASS PLAYER", Short: "Take a class away from a teacher", Args: Args(2, 1+mostNameWords),
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			name, err := c.RemoveTeacher(ctx, strings.Join(args, " "))
			if err == nil {
				e.println(fmt.Sprintf("%s is no longer a teacher of %s.", name, c.Name))
			}
			return err
		}),
	}
}

func listClassesCommand(e Env) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "list", Short: "List your classes; for an admin, all of them", Args: Args(0, 0),
		RunE: e.signedIn(func(ctx context.Context, c call, _ []string) error {
			classes, err := c.Classes.List(ctx, c.viewer)
			if err != nil {
				return err
			}
			return report[class.Summary, classRecord]{
				record: newClassRecord, empty: "There are no classes: `class new` makes one.",
				text: func(all []class.Summary, _ bool) []string { return classTable(all).Lines(e.output()) },
			}.print(e.Console, as, onePage(classes))
		}),
	}
	as.flags(cmd)
	return cmd
}

type classRecord struct {
	Class    string   `json:"class"`
	Students int      `json:"students"`
	Teachers []string `json:"teachers"`
}

func newClassRecord(c class.Summary) classRecord {
	return classRecord{
		Class: c.Name, Students: c.Students, Teachers: append([]string{}, c.Teachers...),
	}
}

func classTable(classes []class.Summary) wording.Table {
	t := wording.Table{Columns: []wording.Column{
		{Title: "Class", Kind: wording.FullName}, {Title: "Students", Kind: wording.Number},
		{Title: "Teachers", Kind: wording.FullName}, {Title: "Sections", Kind: wording.FullName},
	}}
	for _, c := range classes {
		t.Rows = append(t.Rows, []string{c.Name, fmt.Sprint(c.Students), strings.Join(c.Teachers, ", "), strings.Join(c.Sections, "; ")})
	}
	return t
}

func deleteClassCommand(e Env) *cobra.Command {
	var erase, sure bool
	cmd := &cobra.Command{
		Use: "delete CLASS", Short: "Erase a class, with its real names, ids and marks", Args: Args(1, 1),
		RunE: e.teaching(func(ctx context.Context, c class.Class, _ []string) error {
			what := "its real names, ids and marks"
			if erase {
				if err := c.MayErase(); err != nil {
					return err
				}
				what = "its real names, ids and marks, and its students' players and games"
			}
			if !sure && !e.confirm(ctx, fmt.Sprintf("Erase %s with %s, for good? (yes/no) ", c.Name, what)) {
				return notConfirmed("nothing was deleted")
			}
			if erase {
				return e.eraseClass(ctx, c)
			}
			if err := c.Delete(ctx); err != nil {
				return err
			}
			e.println(c.Name + " is deleted. Its players live on, with no real names.")
			return nil
		}),
	}
	cmd.Flags().BoolVar(&erase, "erase", false, "delete the students' players and games too (admins only)")
	cmd.Flags().BoolVar(&sure, "yes", false, "do not ask first")
	return cmd
}

func (e Env) eraseClass(ctx context.Context, c class.Class) error {
	bar := e.Progress("players")
	erased, err := c.Erase(ctx, e.showErasing(bar))
	bar.Clear()
	if err == nil {
		e.println(fmt.Sprintf("%s is deleted, with %s.", c.Name, wording.Count(erased, "player")))
	}
	return err
}
