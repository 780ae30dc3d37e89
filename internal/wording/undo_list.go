package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// Node returns a node's move number, the move that led there and its score.
func Node(n rules.Node) string { return fmt.Sprintf("%d %s %d", n.Move, n.From, n.Cleared) }

// UndoList returns "head -> [2 ac 6] -> [1 start 0] -> nil".
func UndoList(game engine.Game) string {
	list, _ := rules.UndoList(game)
	parts := []string{"head"}
	for _, n := range list {
		parts = append(parts, "["+Node(n)+"]")
	}
	return strings.Join(append(parts, "nil"), " -> ")
}
