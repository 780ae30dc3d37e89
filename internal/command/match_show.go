package command

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func showMatchCommand(e Env) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "show CODE", Short: "Print a match's standings; for its teachers, with real names and the absent", Args: Args(1, 1),
		RunE: e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
			sheet, err := c.Matches.Sheet(ctx, c.viewer, code)
			if err != nil {
				return err
			}
			if sheet.Students != nil {
				return printSheet(e, as, sheet, func(entry rules.Entry) studentEntryRecord { return newStudentEntryRecord(sheet, entry) })
			}
			return printSheet(e, as, sheet, func(entry rules.Entry) publicEntryRecord {
				return publicEntryRecord{newEntryRecord(sheet.Match, entry), optional(entry.Computer())}
			})
		}),
	}
	as.flags(cmd)
	return cmd
}

func sheetHeading(sheet match.Sheet) string {
	heading := wording.MatchLine(sheet.Match, sheet.Now)
	if sheet.Students != nil && len(sheet.Match.Extra) > 0 {
		heading += "\n" + wording.ExtraTime(sheet.Match, sheet.Students)
	}
	return heading
}

func printSheet[Record any](e Env, as format, sheet match.Sheet, record func(rules.Entry) Record) error {
	heading := sheetHeading(sheet)
	return report[rules.Entry, Record]{
		record: record, empty: heading + "\n" + wording.NoEntries,
		text: func(all []rules.Entry, _ bool) []string {
			return append([]string{heading}, entryTable(sheet, all).Lines(e.output())...)
		},
	}.print(e.Console, as, onePage(slices.Concat(sheet.Entries, sheet.Unentered)))
}

func entryTable(sheet match.Sheet, entries []rules.Entry) wording.Table {
	t := wording.Entries(entries)
	if sheet.Students == nil {
		return t
	}
	t.Columns = append(t.Columns, wording.Column{Title: "Real name", Kind: wording.FullName}, wording.Column{Title: "Section"}, wording.Column{Title: "ID"})
	if len(sheet.SameMoves) > 0 {
		t.Columns = append(t.Columns, wording.Column{Title: "Same moves as"})
	}
	for i, entry := range entries {
		student := sheet.Students[entry.Player]
		t.Rows[i] = append(t.Rows[i], student.RealName, student.Section, student.ID)
		if len(sheet.SameMoves) > 0 {
			t.Rows[i] = append(t.Rows[i], wording.Names(sheet.SameMoves[entry.Player], 1))
		}
	}
	return t
}

type entryRecord struct {
	Rank    *int              `json:"rank"`
	Player  string            `json:"player"`
	Status  rules.EntryStatus `json:"status"`
	Cleared *int              `json:"cleared"`
	Par     int               `json:"par"`
	Percent *float64          `json:"percent"`
	Seconds *float64          `json:"seconds"`
	Undos   *int              `json:"undos"`
	Game    *string           `json:"game"`
}

func newEntryRecord(m rules.Match, e rules.Entry) entryRecord {
	entered := e.Scored()
	return entryRecord{
		Rank: given(e.Rank > 0, e.Rank), Player: e.Name, Status: e.Status, Cleared: given(entered, e.Cleared), Par: m.Par,
		Percent: given(entered, e.Percent), Seconds: given(entered, float64(e.Took.Milliseconds())/1000),
		Undos: given(entered, e.Undos), Game: given(e.Game != 0, e.Game.String()),
	}
}

// A publicEntryRecord is an entry as all but its teachers see it. Its own field is not in
// entryRecord, where it would move the teachers' columns.
type publicEntryRecord struct {
	entryRecord
	Computer *rules.Level `json:"computer"`
}

// A studentEntryRecord is an entry as the class's teachers see it.
type studentEntryRecord struct {
	entryRecord
	RealName    *string      `json:"real_name"`
	Section     *string      `json:"section"`
	ID          *string      `json:"id"`
	SameMovesAs *[]string    `json:"same_moves_as"`
	Computer    *rules.Level `json:"computer"` // which never plays in a class
}

func newStudentEntryRecord(sheet match.Sheet, e rules.Entry) studentEntryRecord {
	student := sheet.Students[e.Player]
	return studentEntryRecord{
		entryRecord: newEntryRecord(sheet.Match, e), RealName: optional(student.RealName),
		Section: optional(student.Section), ID: optional(student.ID),
		SameMovesAs: given(e.Scored(), append([]string{}, sheet.SameMoves[e.Player]...)),
	}
}
