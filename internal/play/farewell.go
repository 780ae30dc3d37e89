package play

import (
	"context"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// Farewell is what stays on the terminal. It never holds a sign-in code, which
// the next person at a shared machine could use.
func (v *Visit) Farewell(ctx context.Context) []string {
	var lines []string
	if r := v.last; r != nil {
		lines = append(lines, fmt.Sprintf("Last game: cleared %d of %d. %s", r.Game.Cleared, r.Game.Squares, r.Rank()))
		if share := r.Share(); share != "" {
			lines = append(lines, share)
		}
	} else if best := v.highestStanding(ctx); best.Rank > 0 {
		lines = append(lines, fmt.Sprintf("Your best on %s is %d, at rank %d.", best.Size, best.Cleared, best.Rank))
	}
	if g := v.open.game; v.open.stored() {
		lines = append(lines, fmt.Sprintf("Game %s is saved: %s, cleared %d of %d.", g.ID, g.Size, g.Cleared, g.Squares))
	}
	return append(lines, v.wayBack())
}

func (v *Visit) highestStanding(ctx context.Context) rules.Standing {
	for _, size := range slices.Backward(engine.Ladder()) {
		if !v.stored || size.Rows > v.player.Reached.Rows {
			continue
		}
		if rows, _ := v.hub.store.Around(ctx, rules.Table{Size: size}, v.player.ID, 0); len(rows) == 1 {
			return rows[0]
		}
	}
	return rules.Standing{}
}

func (v *Visit) wayBack() string {
	switch name := v.player.Name; {
	case !v.stored:
		return "Goodbye. Come back any time."
	case v.method == rules.OnHost:
		return fmt.Sprintf("Goodbye, %s. Run gridmatch play to come back.", name)
	case v.method == rules.ByKey:
		return fmt.Sprintf("Goodbye, %s. Connect with the same key to come back.", name)
	case v.player.PasswordHash != "":
		return fmt.Sprintf("Goodbye, %s. To come back, connect and type: login %[1]s", name)
	default:
		return fmt.Sprintf("Goodbye, %s. To come back, connect and type login and your code.", name)
	}
}
