package rules

import (
	"slices"
	"strings"
)

// A ClassID names a class. Zero is no class.
type ClassID int64

// A Class is a roster, its teachers and its matches.
type Class struct {
	ID     ClassID
	Name   string
	Layout RosterLayout // zero until the first import
	// Edition changes whenever the roster does, so that two imports cannot cross.
	Edition int64
}

// A RosterLayout is the shape of a class's file, kept so that marks go back to
// the gradebook in the same shape.
type RosterLayout struct {
	Separator rune `json:"separator"`
	// Columns are the headings of the identity columns, in the file's order.
	Columns []string `json:"columns"`
	// IDColumn is empty if students are told apart by their names.
	IDColumn      string   `json:"id_column"`
	NameColumns   []string `json:"name_columns"`
	SectionColumn string   `json:"section_column"`
	// Gradebook may be empty where Columns are enough to tell it.
	Gradebook Gradebook     `json:"gradebook,omitempty"`
	Grades    []GradeColumn `json:"grades,omitempty"`
}

// A Gradebook is a system that exports rosters and takes marks.
type Gradebook string

// The gradebooks whose rules are known.
const (
	Canvas      Gradebook = "Canvas"
	Moodle      Gradebook = "Moodle"
	Blackboard  Gradebook = "Blackboard"
	Brightspace Gradebook = "Brightspace"
)

// A GradeColumn is a column of a gradebook, without its grades.
type GradeColumn struct {
	Title   string  `json:"title"`
	Heading string  `json:"heading"` // exactly as exported, or empty if no import has had it
	Points  float64 `json:"points"`  // its maximum, or zero if that is not known
}

// Imported reports whether a first import has fixed the layout.
func (l RosterLayout) Imported() bool { return len(l.Columns) > 0 }

// A Student is one row of a roster. RealName, ID and Cells are only for the
// class's teachers and for admins.
type Student struct {
	Class    ClassID
	Player   PlayerID
	Name     string // the player's
	RealName string
	Section  string
	ID       string
	// Staff marks a student who is also a teacher or an admin. No teacher has any power over them.
	Staff bool
	// Cells holds the row's identity columns, by heading in lower case and without spaces.
	Cells map[string]string
}

// betweenSections are the ways in which gradebooks list several sections in one cell.
var betweenSections = strings.NewReplacer(", and ", "\n", " and ", "\n", ", ", "\n", "; ", "\n")

// InSection reports whether a student is in a section, perhaps among others.
// Everyone is in the section "".
func (s Student) InSection(section string) bool {
	// A section's own name may hold "and", so it is split in the same way.
	split := func(list string) string { return "\n" + betweenSections.Replace(strings.ToLower(list)) + "\n" }
	return section == "" || strings.Contains(split(s.Section), split(strings.TrimSpace(section)))
}

// Sections returns the sections on a roster as it spells them, sorted.
func Sections(roster []Student) []string {
	var sections []string
	for _, student := range roster {
		if student.Section != "" {
			sections = append(sections, student.Section)
		}
	}
	slices.Sort(sections)
	return slices.Compact(sections)
}
