package roster

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// PlayerPrefix goes before a player's name that is also somebody's id or real
// name. No id can start with it.
const PlayerPrefix = "@"

// Find returns the students whom a text could mean: by their player's name, any
// of their ids, or their real name with its parts in any order.
func Find(students []rules.Student, text string) []rules.Student {
	name, onlyPlayer := strings.CutPrefix(text, PlayerPrefix)
	key, words := idKey(text), nameWords(text)
	if key == "" {
		return nil
	}
	var found []rules.Student
	for _, student := range students {
		if rules.SameName(student.Name, name) || !onlyPlayer && (hasID(student, key) || slices.Equal(nameWords(student.RealName), words)) {
			found = append(found, student)
		}
	}
	return found
}

// FindOne is Find for a class's roster, with an error unless it finds one student.
func FindOne(class string, students []rules.Student, text string) (rules.Student, error) {
	found := Find(students, text)
	switch len(found) {
	case 0:
		return rules.Student{}, fault.Hint(fmt.Errorf("%s has no student %.40q", class, text),
			"give a player, an id or a whole real name: `class show %s` lists them", class)
	case 1:
		return found[0], nil
	}
	return rules.Student{}, Ambiguous(text, found)
}

// Ambiguous is the error for a text that could mean several people. One who is
// on no roster has only a Name.
func Ambiguous(text string, found []rules.Student) error {
	var choices []string
	kind := "students"
	for _, student := range found[:min(len(found), 10)] {
		detail := "id " + student.ID
		if student.ID == "" {
			detail, kind = "not a student", "players"
		}
		choices = append(choices, fmt.Sprintf("%s (%s)", student.Name, detail))
	}
	return fault.Hint(fmt.Errorf("%.40q could be any of %d %s: %s", text, len(found), kind, strings.Join(choices, ", ")),
		"give the id, or the player with %s before it, such as %[1]s%s", PlayerPrefix, found[0].Name)
}

// idKey leaves out the # that Brightspace puts before an id.
func idKey(id string) string { return Key(strings.TrimPrefix(id, "#")) }

func hasID(student rules.Student, key string) bool {
	return idKey(student.ID) == key || slices.ContainsFunc(idKeys, func(column string) bool { return idKey(student.Cells[column]) == key })
}

func nameWords(name string) []string {
	words := strings.Fields(strings.ReplaceAll(Key(name), ",", " "))
	slices.Sort(words)
	return words
}
