package match

import (
	"context"
	"slices"
	"time"

	"example.org/gridmatch/internal/rules"
)

// mostLobbies is how many public lobbies are listed.
const mostLobbies = 20

// List returns a viewer's own matches and those of their classes, newest first,
// and the time. For an admin it returns all.
func (s *Service) List(ctx context.Context, viewer rules.Viewer) (matches []rules.Match, now time.Time, err error) {
	if viewer.Admin {
		matches, err = s.store.AllMatches(ctx)
	} else {
		matches, err = s.own(ctx, viewer)
	}
	if err != nil {
		return nil, now, err
	}
	return s.current(ctx, viewer, matches)
}

// Directory returns what a player might join or look back on, and the time: their
// own matches that have not closed, then the public lobbies, then the rest.
func (s *Service) Directory(ctx context.Context, viewer rules.Viewer) ([]rules.Match, time.Time, error) {
	matches, err := s.own(ctx, viewer)
	if err != nil {
		return nil, time.Time{}, err
	}
	lobbies, err := s.store.PublicLobbies(ctx, mostLobbies)
	if err != nil {
		return nil, time.Time{}, err
	}
	for _, lobby := range lobbies {
		if !slices.ContainsFunc(matches, func(m rules.Match) bool { return m.Code == lobby.Code }) {
			matches = append(matches, lobby)
		}
	}
	matches, now, err := s.current(ctx, viewer, matches)
	var unclosed, closed []rules.Match
	for _, m := range matches {
		switch {
		case m.State(now) != rules.MatchClosed:
			unclosed = append(unclosed, m)
		case !m.Opens.IsZero():
			closed = append(closed, m)
		}
	}
	return append(unclosed, closed...), now, err
}

func (s *Service) own(ctx context.Context, viewer rules.Viewer) ([]rules.Match, error) {
	matches, err := s.store.MatchesOf(ctx, viewer.Player)
	if err != nil {
		return nil, err
	}
	return s.invited(ctx, viewer, matches)
}

// invited leaves out the matches that are not for the viewer, such as another section's.
func (s *Service) invited(ctx context.Context, viewer rules.Viewer, matches []rules.Match) ([]rules.Match, error) {
	a, err := s.applicant(ctx, viewer, matches...)
	if err != nil {
		return nil, err
	}
	now := s.Now()
	return slices.DeleteFunc(matches, func(m rules.Match) bool { return a.Welcome(m, now) != nil }), nil
}

// current readies a list to leave the package, and returns the time with it.
func (s *Service) current(ctx context.Context, viewer rules.Viewer, matches []rules.Match) ([]rules.Match, time.Time, error) {
	if len(matches) == 0 {
		return nil, s.Now(), nil
	}
	now, err := s.store.Now(ctx)
	if err != nil {
		return nil, now, err
	}
	for i, m := range matches {
		if m.Kind == rules.Race && m.State(now) == rules.MatchOpen {
			// Reading a race is what closes it, once everybody has finished.
			read, _, err := s.store.Match(ctx, m.Code)
			if err == nil {
				m = read
			}
		}
		matches[i] = s.public(m, viewer)
	}
	return matches, now.In(s.zone), nil
}

// News is what a player is told of matches as they sign in.
type News struct {
	Challenges []rules.ChallengeNews // each is told once
	Awaiting   []rules.Match         // of their class, or that they were waiting for, and have yet to enter
	Now        time.Time
}

// News returns a stored player's news. What cannot be read now keeps for their next visit.
func (s *Service) News(ctx context.Context, viewer rules.Viewer) (news News) {
	news.Challenges, _ = s.store.TakeChallengeNews(ctx, viewer.Player)
	awaiting, _ := s.store.MatchesAwaiting(ctx, viewer.Player)
	awaiting, _ = s.invited(ctx, viewer, awaiting)
	news.Awaiting, news.Now, _ = s.current(ctx, viewer, awaiting)
	news.Awaiting = slices.DeleteFunc(news.Awaiting, func(m rules.Match) bool { return m.TimeUp(news.Now) })
	return news
}
