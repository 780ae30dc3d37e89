package play

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// Farewell is what stays on the terminal. It never holds a sign-in code, which
// the next person at a shared machine could use.
func (v *Visit) Farewell(ctx context.Context) []string {
	var lines []string
	if v.last != nil {
		r := v.last.Result
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("Last game: cleared %d of %d. %s", r.Game.Cleared, r.Game.Squares, wording.CheerAndRank(r))))
		if r.Game.CountsForDaily() {
			lines = append(lines, wording.ShareLine(r))
		}
	} else {
		lines = bestSoFar(ctx, v)
	}
	if v.open.stored() {
		g := v.open.game
		lines = append(lines, fmt.Sprintf("Game %s is saved: %s, cleared %d of %d.", g.ID, g.Size, g.Cleared, g.Squares))
	}
	return append(lines, wayBack(v.session))
}

// bestSoFar says where the player stands at the largest size at which they rank, if there is one.
func bestSoFar(ctx context.Context, v *Visit) []string {
	for _, size := range slices.Backward(engine.Ladder()) {
		// After a failed write, nothing is worth keeping the player for.
		if !v.session.Stored() || v.open.unsure || size.Rows > v.player().Reached.Rows {
			continue
		}
		standing := v.hub.Queries.StandingOf(ctx, rules.Table{Size: size}, v.player().ID)
		if standing.Rank > 0 {
			return []string{fmt.Sprintf("Your best on %s is %d, at rank %d.", size, standing.Cleared, standing.Rank)}
		}
	}
	return nil
}

func wayBack(s *account.Session) string {
	name := s.Player().Name
	switch {
	case !s.Stored():
		return "Goodbye. Come back any time."
	case s.Method() == rules.OnHost:
		return fmt.Sprintf("Goodbye, %s. Run gridmatch play to come back.", name)
	case s.Method() == rules.ByKey:
		return fmt.Sprintf("Goodbye, %s. Connect with the same key to come back.", name)
	case s.Player().PasswordHash != "":
		return fmt.Sprintf("Goodbye, %s. To come back, connect and type: login %[1]s", name)
	}
	return fmt.Sprintf("Goodbye, %s. To come back, connect and type login and your code.", name)
}
