package fault

import (
	"cmp"
	"slices"
	"strings"
)

// Close returns the name that a typing mistake most likely stands for, or "" if
// none is close: a slip or two away, or the rest of what was begun.
func Close(typed string, names []string) string {
	slips := 1
	if len(typed) > 5 {
		slips = 2
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		begun := len(typed) >= 3 && strings.HasPrefix(name, typed)
		return !begun && distance(typed, name) > slips
	})
	if len(near) == 0 {
		return ""
	}
	return slices.MinFunc(near, func(a, b string) int { return cmp.Compare(distance(typed, a), distance(typed, b)) })
}

// distance counts the bytes to insert, delete, replace or swap.
func distance(a, b string) int {
	var older, previous []int
	for i := 0; i <= len(a); i++ {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = previous[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = older[j-2] + 1
			default:
				row[j] = min(previous[j], row[j-1], previous[j-1]) + 1
			}
		}
		older, previous = previous, row
	}
	return previous[len(b)]
}
