package command

import (
	"context"
	"slices"
	"strconv"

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
			heading := wording.MatchLine(sheet.Match, sheet.Now)
			return report[rules.Entry]{
				record: func(entry rules.Entry) record { return entryRecord(sheet, entry) },
				text: func(all []rules.Entry, _ bool) []string {
					return append([]string{heading}, entryTable(sheet, all).Lines(e.output())...)
				},
				empty: heading + "\n" + wording.NoEntries,
			}.print(e.Console, as, onePage(slices.Concat(sheet.Entries, sheet.Absent)))
		}),
	}
	as.flags(cmd)
	return cmd
}

func entryTable(sheet match.Sheet, entries []rules.Entry) wording.Table {
	t := wording.Entries(entries)
	if sheet.Students == nil {
		return t
	}
	t.Columns = append(t.Columns, wording.Column{Title: "Real name", Kind: wording.FullName}, wording.Column{Title: "Section"}, wording.Column{Title: "ID"})
	for i, entry := range entries {
		student := sheet.Students[entry.Player]
		t.Rows[i] = append(t.Rows[i], student.RealName, student.Section, student.ID)
	}
	return t
}

func entryRecord(sheet match.Sheet, e rules.Entry) record {
	rank := missing
	if e.Rank > 0 {
		rank = number(e.Rank)
	}
	ifEntered := func(v value) value {
		if e.Status == rules.EntryAbsent {
			return missing
		}
		return v
	}
	fraction := func(n float64) value {
		digits := strconv.FormatFloat(n, 'f', -1, 64)
		return value{digits, digits}
	}
	r := record{
		{"rank", rank}, {"player", text(e.Name)}, {"status", text(e.Status)}, {"cleared", ifEntered(number(e.Cleared))},
		{"par", number(sheet.Match.Par)}, {"percent", ifEntered(fraction(e.Percent))},
		{"seconds", ifEntered(fraction(float64(e.Took.Milliseconds()) / 1000))},
		{"undos", ifEntered(number(e.Undos))}, {"game", ifEntered(text(e.Game.String()))},
	}
	if sheet.Students == nil {
		return r
	}
	student := sheet.Students[e.Player]
	return append(r, field{"real_name", optional(student.RealName)}, field{"section", optional(student.Section)}, field{"id", optional(student.ID)})
}
