package fault

import (
	"cmp"
	"slices"
)

// Nearest returns the name that a typing mistake most likely stands for. Of
// equally near ones it is the first. There must be at least one name.
func Nearest(typed string, names []string) string {
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(typed, a), distance(typed, b)) })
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
