package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

type marksFlags struct {
	title, match, absent, points string
	all                          bool
	fileFormat
}

func marksCommand(e Env) *cobra.Command {
	var flags marksFlags
	cmd := &cobra.Command{
		Use: "marks CLASS", Short: "Print the latest title's marks, as the file to upload to the gradebook", Args: Args(1, 1),
		RunE: e.teaching(func(ctx context.Context, c class.Class, _ []string) error {
			choice, points, err := flags.parse()
			if err != nil {
				return err
			}
			marks, err := c.Marks(ctx, choice)
			if err != nil {
				return err
			}
			defer e.noteUnfinished(marks)
			if flags.json {
				return printJSON(e.Console, onePage(markRecords(marks)), func(r markRecord) markRecord { return r })
			}
			upload, err := c.Upload(marks, points)
			if err != nil {
				return err
			}
			return e.printUpload(upload, marks, flags)
		}),
	}
	cmd.Flags().StringVar(&flags.title, "title", "", "the title `T`, in place of the one that ended last")
	cmd.Flags().StringVar(&flags.match, "match", "", "the title of the match with this `CODE`")
	cmd.Flags().BoolVar(&flags.all, "all", false, "every title and student, with empty cells: to read, not to upload")
	cmd.Flags().StringVar(&flags.absent, "absent", "", "`zero` gives 0 to those who were set it, did not come, and can no longer sit it")
	cmd.Flags().StringVar(&flags.points, "points", "", "the maximum `N` of the gradebook's column, which is remembered")
	flags.flags(cmd)
	return cmd
}

func (f marksFlags) parse() (choice class.Choice, points float64, err error) {
	choice = class.Choice{Title: f.title, Every: f.all || f.json, AbsentZero: f.absent != ""}
	switch {
	case f.title != "" && f.match != "", f.all && f.title+f.match != "":
		return choice, 0, Usage(errors.New("choose one of --title, --match and --all"))
	case f.absent != "" && !strings.EqualFold(f.absent, "zero"):
		return choice, 0, Usage(fmt.Errorf("--absent takes only zero, not %.20q", f.absent))
	case f.json && f.points != "":
		return choice, 0, Usage(errors.New("--json gives percentages: leave out --points"))
	}
	choice.Match, err = parseFlag("match", f.match, rules.ParseMatchCode)
	if err != nil {
		return choice, 0, err
	}
	points, err = parseFlag("points", f.points, roster.ParsePoints)
	return choice, points, err
}

func (e Env) printUpload(upload roster.Upload, marks class.Marks, flags marksFlags) error {
	students := marks.Students
	if !flags.all {
		students = slices.DeleteFunc(slices.Clone(students), func(s rules.Student) bool { return !upload.HasMark(s) })
	}
	if err := upload.Write(flags.excel.start(e.Console), students); err != nil || len(marks.Assignments) == 0 {
		return err
	}
	for _, line := range uploadNotes(upload, marks, len(students), flags.all) {
		e.note("%s", line)
	}
	return nil
}

func uploadNotes(upload roster.Upload, marks class.Marks, rows int, all bool) []string {
	if all {
		return append(upload.Maximums(), "This file is for reading. Uploaded, its empty cells would erase the grades in the gradebook.")
	}
	notes := []string{fmt.Sprintf("%q: %s in the file, and %d left out%s.", marks.Assignments[0].Title, wording.Count(rows, "student"),
		len(marks.Students)-rows, whyLeftOut(upload, marks))}
	if len(marks.Others) > 0 {
		notes = append(notes, fmt.Sprintf("Other titles, for --title: %s.", quotedList(marks.Others)))
	}
	return slices.Concat(notes, upload.Maximums(), upload.Advice())
}

func whyLeftOut(upload roster.Upload, marks class.Marks) string {
	var absent, excused, others int
	for _, student := range marks.Students {
		switch mark := marks.Assignments[0].Marks[student.Player]; {
		case upload.HasMark(student):
		case mark.Missed:
			absent++
		case mark.Source == rules.MarkExcused:
			excused++
		default:
			others++
		}
	}
	var reasons []string
	for i, reason := range []string{"absent, whom --absent zero gives 0", "excused", "not set it, or with time left"} {
		if n := []int{absent, excused, others}[i]; n > 0 {
			reasons = append(reasons, fmt.Sprint(n, " ", reason))
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	return " (" + strings.Join(reasons, "; ") + ")"
}

func quotedList(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, strconv.Quote(text))
	}
	return strings.Join(quoted, ", ")
}

// noteUnfinished says why marks that the teacher expects may be missing.
func (e Env) noteUnfinished(marks class.Marks) {
	for _, m := range marks.Unclosed {
		e.note("%s has not closed, so those with time left in it have no marks yet.", wording.MatchTitle(m))
	}
	switch {
	case len(marks.Assignments)+len(marks.Unclosed) > 0:
	case len(marks.Others) > 0:
		e.note("The class has held no match. Its titles, for --title, are %s.", quotedList(marks.Others))
	default:
		e.note("The class has held no match, so there are no marks yet.")
	}
}

// A markRecord is one student's mark for one title.
type markRecord struct {
	Player   string           `json:"player"`
	RealName string           `json:"real_name"`
	Section  string           `json:"section"`
	ID       string           `json:"id"`
	Title    string           `json:"title"`
	Percent  *float64         `json:"percent"`
	Source   rules.MarkSource `json:"source"`
}

func markRecords(marks class.Marks) (records []markRecord) {
	for _, s := range marks.Students {
		for _, assignment := range marks.Assignments {
			mark := assignment.Marks[s.Player]
			records = append(records, markRecord{
				Player: s.Name, RealName: s.RealName, Section: s.Section, ID: s.ID,
				Title: assignment.Title, Percent: given(mark.Counts, mark.Percent), Source: mark.Source,
			})
		}
	}
	return records
}

func setMarkCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "mark CLASS STUDENT TITLE VALUE", Short: "Set a mark: a percentage, excused, or auto to go back to the entries",
		Args: Args(4, 2+mostNameWords+rules.LongestTitle/2), Example: "  class mark cs102 aexample2 Lab 1 87.5\n  class mark cs102 Ada Example Lab 2 excused",
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			mark, err := rules.ParseMark(args[len(args)-1])
			if err != nil {
				return Usage(err)
			}
			r, err := c.SetMark(ctx, args[:len(args)-1], mark)
			if err != nil {
				return err
			}
			e.println(fmt.Sprintf("%q for %s is now %s. It was %s.", r.Title, describeStudent(r.Student), describeMark(r.Now), describeMark(r.Was)))
			return nil
		}),
	}
}

func describeMark(m rules.Mark) string {
	percent := strconv.FormatFloat(m.Percent, 'f', -1, 64) + "%"
	return map[rules.MarkSource]string{
		rules.MarkEntry: percent + ", from an entry", rules.MarkSet: percent + ", set by a teacher", rules.MarkVoid: "0%, for a void",
		rules.MarkExcused: "excused", rules.MarkAbsent: "unmarked",
	}[m.Source]
}
