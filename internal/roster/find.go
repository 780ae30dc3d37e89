package roster

import (
	"slices"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// Find returns the students whom a text could mean: by their player's name, any
// of their ids, or their real name with its parts in any order.
func Find(students []rules.Student, text string) []rules.Student {
	key, words := Key(text), nameWords(text)
	if key == "" {
		return nil
	}
	var found []rules.Student
	for _, student := range students {
		hasID := slices.ContainsFunc(idHeadings, func(heading string) bool { return Key(student.Cells[headingKey(heading)]) == key })
		if hasID || Key(student.ID) == key || rules.SameName(student.Name, text) || slices.Equal(nameWords(student.RealName), words) {
			found = append(found, student)
		}
	}
	return found
}

func nameWords(name string) []string {
	words := strings.Fields(strings.ReplaceAll(Key(name), ",", " "))
	slices.Sort(words)
	return words
}
