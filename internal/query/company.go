package query

import (
	"context"
	"slices"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

const (
	// namesOnline is how many of those who are online are named.
	namesOnline = 4
	// crowd is as many players as are worth redrawing every screen for, one by one.
	crowd = 20
)

// Company is who is online, as any player may know it.
type Company struct {
	Count  int
	Latest []rules.Player // only their IDs and names
	Lobby  Lobby          // the newest public one, if any

	polls int // since it was read
}

// A Lobby is somebody who waits for anybody to race them.
type Lobby struct {
	Code  rules.MatchCode
	Owner string
	Duel  bool
}

// Besides returns the names of the players other than one, who is online, and
// how many more there are.
func (c Company) Besides(player rules.PlayerID) (names []string, more int) {
	for _, p := range c.Latest {
		if p.ID != player && len(names) < namesOnline-1 {
			names = append(names, p.Name)
		}
	}
	return names, max(c.Count-1-len(names), 0)
}

// FollowCompany calls wake when somebody comes, goes or opens a lobby, unless there is a crowd.
func (q *Queries) FollowCompany(ctx context.Context, wake func()) *live.Subscription[Company] {
	return q.company.Subscribe(ctx, struct{}{}, wake)
}

func (q *Queries) readCompany(ctx context.Context, _ struct{}, last Company) (Company, bool, error) {
	// Counting a crowd takes longer and matters less, so it is done less often.
	last.polls++
	if last.polls < min(last.Count/crowd, 60) {
		return last, false, nil
	}
	count, latest, err := q.store.Online(ctx, namesOnline)
	if err != nil {
		return last, false, err
	}
	next := Company{Count: count, Latest: latest}
	lobbies, err := q.store.PublicLobbies(ctx, 1)
	for _, m := range lobbies {
		next.Lobby = Lobby{m.Code, m.OwnerName, m.Duel}
	}
	changed := count != last.Count || !slices.Equal(latest, last.Latest) || next.Lobby != last.Lobby
	return next, changed && min(count, last.Count) <= crowd, err
}
