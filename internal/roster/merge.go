package roster

import (
	"cmp"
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
	// FormerIDs are those of the updated students whose id has changed.
	FormerIDs map[rules.PlayerID]string
	Same      int
	Missing   []rules.Student // who are not in the file, and stay in the class
}

// Compare matches a file's rows to a class's students, by any id that both have.
func (f File) Compare(layout rules.RosterLayout, students []rules.Student) (Changes, error) {
	changes := Changes{Layout: mergeLayouts(layout, f.Layout), FormerIDs: map[rules.PlayerID]string{}}
	ownIDs := headingKey(f.Layout.IDColumn) == headingKey(changes.Layout.IDColumn)
	index := f.index(students, ownIDs)
	lineOf := map[rules.PlayerID]int{}
	var added []Row
	for _, row := range f.Rows {
		old, err := index.find(row)
		switch {
		case err != nil:
			return Changes{}, err
		case old == nil && !ownIDs:
			return Changes{}, fault.Hint(fmt.Errorf("line %d is a new student, and the first import fixed this class's ids as %s, which this file lacks",
				row.Line, idSource(layout.IDColumn)), "export the list in the same way as before")
		case old == nil:
			added = append(added, row)
			changes.Added = append(changes.Added, row.Student)
			continue
		case lineOf[old.Player] != 0:
			return Changes{}, fault.Hint(fmt.Errorf("line %d and line %d both have an id of %s", lineOf[old.Player], row.Line, describe(old)), checkIDs)
		}
		lineOf[old.Player] = row.Line
		updated := f.update(*old, row.Student, ownIDs)
		if len(updated.ID) < len(old.ID) && strings.TrimLeft(updated.ID, "0") == strings.TrimLeft(old.ID, "0") {
			return Changes{}, lostZeros(row.Line, updated.ID, old.ID)
		}
		changes.record(*old, updated)
	}
	changes.Missing = slices.DeleteFunc(slices.Clone(students), func(s rules.Student) bool { return lineOf[s.Player] != 0 })
	if len(students)+len(added) > MaxStudents {
		return Changes{}, errTooMany
	}
	return changes, checkZeros(added, changes.Missing)
}

func (c *Changes) record(old, updated rules.Student) {
	if maps.Equal(old.Cells, updated.Cells) && old.ID == updated.ID && old.RealName == updated.RealName && old.Section == updated.Section {
		c.Same++
		return
	}
	c.Updated = append(c.Updated, updated)
	if idKey(old.ID) != idKey(updated.ID) {
		c.FormerIDs[old.Player] = old.ID
	}
}

const checkIDs = "correct the ids in the file, or `class remove` the student who should not be there"

func describe(s *rules.Student) string { return fmt.Sprintf("%q (id %s)", s.RealName, s.ID) }

// An idCell is one value in one column of ids. The column "" is the student's ID itself.
type idCell struct{ column, value string }

// An idIndex finds a class's students by the ids that tell them apart.
type idIndex struct {
	columns  []string
	students map[idCell]*rules.Student
}

func (x idIndex) cells(s rules.Student) (cells []idCell) {
	for _, column := range x.columns {
		value := s.Cells[column]
		if column == "" {
			value = s.ID
		}
		if value != "" {
			cells = append(cells, idCell{column, idKey(value)})
		}
	}
	return cells
}

// index leaves out a value that two students or two rows share, such as "none".
func (f File) index(students []rules.Student, ownIDs bool) idIndex {
	x := idIndex{columns: f.idColumns, students: map[idCell]*rules.Student{}}
	if ownIDs {
		x.columns = append([]string{""}, x.columns...)
	}
	for i, student := range students {
		for _, cell := range x.cells(student) {
			_, shared := x.students[cell]
			x.students[cell] = &students[i]
			if shared {
				x.students[cell] = nil
			}
		}
	}
	inFile := map[idCell]bool{}
	for _, row := range f.Rows {
		for _, cell := range x.cells(row.Student) {
			if inFile[cell] {
				x.students[cell] = nil
			}
			inFile[cell] = true
		}
	}
	return x
}

// find returns nil for a new student.
func (x idIndex) find(row Row) (found *rules.Student, err error) {
	for _, cell := range x.cells(row.Student) {
		student := x.students[cell]
		if found != nil && student != nil && student != found {
			return nil, fault.Hint(fmt.Errorf("line %d has the ids of two students: %s and %s", row.Line, describe(found), describe(student)), checkIDs)
		}
		found = cmp.Or(found, student)
	}
	return found, nil
}

// update keeps whatever the file has no column for.
func (f File) update(old, row rules.Student, ownIDs bool) rules.Student {
	updated := old
	updated.Cells = maps.Clone(old.Cells)
	maps.Copy(updated.Cells, row.Cells)
	if ownIDs {
		updated.ID = row.ID
	}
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
			return lostZeros(row.Line, row.ID, known)
		}
	}
	return nil
}

func lostZeros(line int, id, known string) error {
	return fault.Hint(fmt.Errorf("line %d has the id %.40q, and the class has %.40q, which differs only in leading zeros", line, id, known),
		"spreadsheets drop them: import the file as it was exported, or `class remove` the other student first")
}

// mergeLayouts lets a short file of late additions leave the gradebook's own
// layout as it is.
func mergeLayouts(earlier, latest rules.RosterLayout) rules.RosterLayout {
	if !earlier.Imported() {
		return latest
	}
	merged := latest
	dropped := lacking(latest, earlier.Columns)
	merged.Columns = slices.Concat(latest.Columns, dropped)
	if len(dropped) > 0 && len(lacking(earlier, latest.Columns)) == 0 {
		merged = earlier
	}
	merged.IDColumn = earlier.IDColumn
	merged.Gradebook = cmp.Or(latest.Gradebook, GradebookOf(earlier))
	merged.Grades = mergeGrades(earlier.Grades, latest.Grades)
	return merged
}

// lacking returns the headings that a layout does not have.
func lacking(layout rules.RosterLayout, headings []string) []string {
	has := headingKeys(layout.Columns)
	return slices.DeleteFunc(slices.Clone(headings), func(heading string) bool { return slices.Contains(has, headingKey(heading)) })
}
