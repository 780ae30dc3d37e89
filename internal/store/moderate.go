package store

import (
	"example.org/gridmatch/internal/rules"
)

// SetBanned bans a player or lifts the ban. Their connections hear of it.
func (s *Store) SetBanned(id rules.PlayerID, banned bool) error {
	return s.updatePlayer(id, `banned = $2`, banned)
}
