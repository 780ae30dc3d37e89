package store

import (
	"context"

	"example.org/gridmatch/internal/rules"
)

// Online returns how many players are connected, and the IDs and names of the
// latest few to arrive. A server that has died is counted until it is swept away.
func (s *Store) Online(ctx context.Context, few int) (count int, latest []rules.Player, err error) {
	err = s.read.row(ctx, `SELECT count(DISTINCT player) FROM visits`).Scan(&count)
	if err != nil {
		return 0, nil, err
	}
	latest, err = list(ctx, s.read, scanIDAndName,
		`SELECT player, max(name) FROM (SELECT player, name, since FROM visits ORDER BY since DESC LIMIT $1) AS recent
		GROUP BY player ORDER BY max(since) DESC, player LIMIT $2`, 10*few, few)
	return count, latest, err
}
