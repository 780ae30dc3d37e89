package roster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// Changes are what importing a file does to a class.
type Changes struct {
	Layout  rules.RosterLayout
	Added   []rules.Student // who have no player yet
	Updated []rules.Student
	Same    int
	Missing []rules.Student // who are not in the file, and stay in the class
}

// Compare matches a file's rows to a class's students by their ids alone.
func (f File) Compare(layout rules.RosterLayout, students []rules.Student) (Changes, error) {
	changes := Changes{Layout: mergeLayouts(layout, f.Layout)}
	unmatched := map[string]rules.Student{}
	for _, student := range students {
		unmatched[Key(student.ID)] = student
	}
	var added []Row
	for _, row := range f.Rows {
		old, known := unmatched[Key(row.ID)]
		if !known {
			added = append(added, row)
			changes.Added = append(changes.Added, row.Student)
			continue
		}
		delete(unmatched, Key(row.ID))
		updated := f.update(old, row.Student)
		if maps.Equal(old.Cells, updated.Cells) && old.RealName == updated.RealName && old.Section == updated.Section {
			changes.Same++
		} else {
			changes.Updated = append(changes.Updated, updated)
		}
	}
	for _, student := range students {
		_, missing := unmatched[Key(student.ID)]
		if missing {
			changes.Missing = append(changes.Missing, student)
		}
	}
	if len(students)+len(added) > MaxStudents {
		return Changes{}, errTooMany
	}
	return changes, checkZeros(added, changes.Missing)
}

// update keeps whatever the file has no column for.
func (f File) update(old, row rules.Student) rules.Student {
	updated := old
	updated.ID = row.ID
	updated.Cells = maps.Clone(old.Cells)
	maps.Copy(updated.Cells, row.Cells)
	if len(f.Layout.NameColumns) > 0 {
		updated.RealName = row.RealName
	}
	if f.Layout.SectionColumn != "" {
		updated.Section = row.Section
	}
	return updated
}

// checkZeros catches a file in which a spreadsheet has turned 00123 into 123.
// Importing it would give each such student a second player, with no marks.
func checkZeros(added []Row, missing []rules.Student) error {
	withoutZeros := map[string]string{}
	for _, student := range missing {
		withoutZeros[strings.TrimLeft(student.ID, "0")] = student.ID
	}
	for _, row := range added {
		known, found := withoutZeros[strings.TrimLeft(row.ID, "0")]
		if found {
			return fault.Hint(fmt.Errorf("line %d has the id %.40q, and the class has %.40q, which differs only in leading zeros", row.Line, row.ID, known),
				"spreadsheets drop them: import the file as it was exported, or `class remove` the other student first")
		}
	}
	return nil
}

// mergeLayouts lets a short file of late additions leave the gradebook's own
// layout as it is.
func mergeLayouts(earlier, latest rules.RosterLayout) rules.RosterLayout {
	dropped := lacking(latest, earlier.Columns)
	if len(dropped) > 0 && len(lacking(earlier, latest.Columns)) == 0 {
		return earlier
	}
	latest.Columns = slices.Concat(latest.Columns, dropped)
	latest.Canvas = latest.Canvas || earlier.Canvas
	return latest
}

// lacking returns the headings that a layout does not have.
func lacking(layout rules.RosterLayout, headings []string) []string {
	return slices.DeleteFunc(slices.Clone(headings), func(heading string) bool {
		return slices.ContainsFunc(layout.Columns, func(has string) bool { return headingKey(has) == headingKey(heading) })
	})
}
