package command

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func marksCommand(e Env) *cobra.Command {
	var match string
	var as fileFormat
	cmd := &cobra.Command{
		Use: "marks CLASS", Short: "Print the file to upload to the gradebook", Args: Args(1, 1),
		RunE: e.teaching(func(ctx context.Context, c class.Class, _ []string) error {
			only, err := parseFlag("match", match, rules.ParseMatchCode)
			if err != nil {
				return err
			}
			marks, err := c.Marks(ctx, only)
			if err != nil {
				return err
			}
			if as.json {
				err = printJSON(e.Console, onePage(markRecords(marks)), func(r markRecord) markRecord { return r })
			} else {
				err = marks.Write(as.excel.start(e.Console))
			}
			e.noteMarks(marks)
			return err
		}),
	}
	cmd.Flags().StringVar(&match, "match", "", "only the match with this `CODE`")
	as.flags(cmd)
	return cmd
}

// A markRecord is one cell of the gradebook's file.
type markRecord struct {
	Player   string   `json:"player"`
	RealName string   `json:"real_name"`
	Section  string   `json:"section"`
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Percent  *float64 `json:"percent"`
}

func markRecords(marks class.Marks) (records []markRecord) {
	for _, s := range marks.Students {
		for _, assignment := range marks.Assignments {
			percent, present := assignment.Mark(s.Player)
			records = append(records, markRecord{
				Player: s.Name, RealName: s.RealName, Section: s.Section, ID: s.ID,
				Title: assignment.Title, Percent: given(present, percent),
			})
		}
	}
	return records
}

// noteMarks says why a column that the teacher expects may be missing.
func (e Env) noteMarks(marks class.Marks) {
	for _, m := range marks.Unclosed {
		e.note("%s has not closed, so it has no marks yet.", wording.MatchTitle(m))
	}
	if len(marks.Assignments)+len(marks.Unclosed) == 0 {
		e.note("The class has held no match, so there are no marks yet.")
	}
	for _, assignment := range marks.Assignments {
		if marks.Layout.Canvas && assignment.DroppedByCanvas() {
			e.note("Canvas ignores a column headed %q: change that heading before you upload the file.", assignment.Title)
		}
	}
}
