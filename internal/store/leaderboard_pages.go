package store

import (
	"context"

	"example.org/gridmatch/internal/rules"
)

// TopAfter is Top, without the first skip of the rows that match.
func (s *Store) TopAfter(ctx context.Context, t rules.Table, names rules.Pattern, skip, limit int) ([]rules.Standing, error) {
	if skip == 0 {
		return s.Top(ctx, t, names, limit)
	}
	matches := names.Matcher()
	return s.look(ctx, t, func(c *cachedTable) (places []int) {
		for i := 0; i < len(c.rows) && len(places) < limit; i++ {
			switch {
			case names != "" && !matches(c.rows[i].Name):
			case skip > 0:
				skip--
			default:
				places = append(places, i)
			}
		}
		return places
	})
}

// PublicGamesSince returns up to limit of a player's public games, oldest first,
// from a place in their history on. The game at that place need not exist.
func (s *Store) PublicGamesSince(ctx context.Context, player rules.PlayerID, today rules.Day, place rules.Game, limit int) ([]rules.Game, error) {
	return list(ctx, s.read, scanGame, selectGames+` WHERE g.player = $1 AND (g.started_at, g.id) >= ($2, $3)
		AND (g.ranked OR `+dailyResult+` AND g.day < $4) ORDER BY g.started_at, g.id LIMIT $5`,
		player, timeColumn(place.Started), place.ID, today, limit)
}
