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
	Forms  map[engine.Size]FormTrend
	Rating rules.Rating // at puzzles, if Tried is not 0
}

// A FormTrend is how a player's form at one size has moved.
type FormTrend struct {
	History []rules.FormPoint // oldest first
	Lapsed  bool              // it is on no table, for want of a recent game
}

// Profile returns the profile of the player with a name, or rules.ErrNotFound.
func (q *Queries) Profile(ctx context.Context, name string) (Profile, error) {
	player, err := q.store.PlayerNamed(ctx, name)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Player: player.ID, Name: player.Name, Forms: map[engine.Size]FormTrend{}}
	for _, size := range engine.Ladder() {
		own, err := q.store.Around(ctx, rules.Table{Size: size}, player.ID, 0)
		if err != nil {
			return Profile{}, err
		}
		p.Bests = append(p.Bests, own...)
		p.Forms[size], err = q.formTrend(ctx, player.ID, size)
		if err != nil {
			return Profile{}, err
		}
	}
	p.Rating, err = q.Rating(ctx, player.ID)
	return p, err
}

func (q *Queries) formTrend(ctx context.Context, player rules.PlayerID, size engine.Size) (FormTrend, error) {
	history, err := q.store.FormHistory(ctx, player, size)
	if err != nil || len(history) == 0 {
		return FormTrend{}, err
	}
	form, err := q.Form(ctx, player, size)
	return FormTrend{history, !form.Stands(q.clock.Now())}, err
}

// PageBefore returns the game after which the page starts that ends at a place in
// a player's public games. It is nil if that page is the first.
func (q *Queries) PageBefore(ctx context.Context, player rules.PlayerID, place rules.Game, limit int) (*rules.Game, error) {
	newer, err := q.store.PublicGamesSince(ctx, player, q.clock.Today(), place, limit+1)
	newer = allowed(rules.Viewer{}, rules.ReadGame, newer, q.clock.Now())
	if len(newer) <= limit {
		return nil, err
	}
	return &newer[limit], err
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
