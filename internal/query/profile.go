package query

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// A Profile is what the leaderboards tell anybody about one player.
type Profile struct {
	Player rules.PlayerID
	Name   string
	Bests  []rules.Standing // smallest size first
	Forms  map[engine.Size][]rules.FormPoint
}

// Profile returns the profile of the player with a name, or rules.ErrNotFound.
func (q *Queries) Profile(ctx context.Context, name string) (Profile, error) {
	player, err := q.store.PlayerNamed(ctx, name)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Player: player.ID, Name: player.Name, Forms: map[engine.Size][]rules.FormPoint{}}
	for _, size := range engine.Ladder() {
		own, err := q.store.Around(ctx, rules.Table{Size: size}, player.ID, 0)
		if err != nil {
			return Profile{}, err
		}
		p.Bests = append(p.Bests, own...)
		p.Forms[size], err = q.store.FormHistory(ctx, player.ID, size)
		if err != nil {
			return Profile{}, err
		}
	}
	return p, nil
}

// OnlineNames returns the name of everybody who is connected, once each and earliest first.
func (q *Queries) OnlineNames(ctx context.Context) (names []string, err error) {
	visits, err := q.store.Visits(ctx)
	seen := map[rules.PlayerID]bool{}
	for _, visit := range visits {
		if !seen[visit.Player] {
			names = append(names, visit.Name)
		}
		seen[visit.Player] = true
	}
	return names, err
}
