package rules

import (
	"fmt"
	"maps"
	"time"
)

// State returns where the match stands. No process has to be running for it to
// open or close.
func (m Match) State(now time.Time) MatchState {
	switch {
	case reached(m.Closes, now):
		return MatchClosed
	case reached(m.Opens, now):
		return MatchOpen
	}
	return MatchWaiting
}

func reached(t, now time.Time) bool { return !t.IsZero() && !now.Before(t) }

// CountingDown reports whether the match opens within a countdown.
func (m Match) CountingDown(now time.Time) bool {
	return m.State(now) == MatchWaiting && !m.Opens.IsZero() && m.Opens.Sub(now) <= Countdown && !m.Seeking(now)
}

// EndOf returns when a player's time is up, or zero if that depends on the start.
func (m Match) EndOf(player PlayerID) time.Time {
	end := m.Due.Add(m.Extra[player])
	if m.Due.IsZero() || end.After(m.Closes) {
		return m.Closes
	}
	return end
}

// TimeUpFor reports whether a player can no longer enter or move. The match may
// still be open for others.
func (m Match) TimeUpFor(player PlayerID, now time.Time) bool { return reached(m.EndOf(player), now) }

// Ends is EndOf for the match's viewer.
func (m Match) Ends() time.Time { return m.EndOf(m.Viewer.Player) }

// TimeUp is TimeUpFor for the match's viewer.
func (m Match) TimeUp(now time.Time) bool { return m.TimeUpFor(m.Viewer.Player, now) }

// Lasts returns how long the match's viewer has from its start, or zero if that is not known yet.
func (m Match) Lasts() time.Duration {
	switch {
	case !m.Opens.IsZero():
		return m.Ends().Sub(m.Opens)
	case m.Length > 0:
		return m.Length + m.Extra[m.Viewer.Player]
	}
	return 0
}

// A Schedule is when the maker of a match wants it to run. The zero Schedule
// opens now, for UsualLength.
type Schedule struct {
	Wait          bool // until somebody starts it
	Opens, Closes time.Time
	Length        time.Duration
}

// Scheduled returns the match with its times set, or why they cannot be.
func (m Match) Scheduled(s Schedule, now time.Time) (Match, error) {
	const layout = wallMinute + " MST"
	if m.Kind == Race {
		s = m.raceSchedule(now)
	}
	m.Created, m.Opens, m.Closes, m.Length = now, s.Opens, s.Closes, s.Length
	m.CommonStart = s.Wait || m.Kind == Race
	for _, t := range []time.Time{s.Opens, s.Closes} {
		switch {
		case t.IsZero():
		case t.Before(now.Truncate(time.Minute)): // whoever types this very minute means now
			return m, fmt.Errorf("%s is in the past: it is now %s", t.Format(layout), now.In(t.Location()).Format(layout))
		case t.Sub(now) > LongestDuration:
			return m, fmt.Errorf("%s is more than 366 days away", t.Format(layout))
		}
	}
	if !s.Wait && m.Opens.Before(now) {
		m.Opens = now
	}
	if s.Closes.IsZero() && s.Length == 0 {
		m.Length = UsualLength
	}
	switch {
	case s.Closes.IsZero() && !s.Wait:
		m.Closes = m.Opens.Add(m.Length)
	case s.Closes.IsZero():
	case !s.Closes.After(now):
		return m, fmt.Errorf("%s is in the past: that minute has begun", s.Closes.Format(layout))
	case !s.Closes.After(m.Opens):
		return m, fmt.Errorf("the match would close at %s, and it does not open until %s", s.Closes.Format(layout), m.Opens.Format(layout))
	}
	return m.dueAt(m.Closes), nil
}

// raceSchedule gives a lobby a close, which the start replaces with the race's own limit.
func (m Match) raceSchedule(now time.Time) Schedule {
	limit := RaceLimit(m.Size)
	switch {
	case m.Computer == 0:
		return Schedule{Wait: true, Closes: now.Add(LobbyLifetime), Length: limit}
	case m.Public:
		return Schedule{Opens: now.Add(DuelSearch + DuelCountdown), Length: limit}
	}
	return Schedule{Opens: now.Add(DuelCountdown), Length: limit}
}

func (m Match) dueAt(due time.Time) Match {
	if due.IsZero() {
		return m
	}
	var most time.Duration
	for _, extra := range m.Extra {
		most = max(most, extra)
	}
	m.Due, m.Closes = due, due.Add(most)
	return m
}

func (m Match) openingAt(start time.Time) Match {
	m.Opens = start
	if m.Length == 0 {
		return m
	}
	return m.dueAt(start.Add(m.Length))
}

// Started returns the match as it opens: after a countdown if anybody is waiting,
// and otherwise now. It refuses with ErrMatchStarted or ErrMatchClosed.
func (m Match) Started(waiting int, now time.Time) (Match, error) {
	switch {
	case m.State(now) == MatchClosed:
		return m, ErrMatchClosed
	case m.State(now) == MatchOpen || m.CountingDown(now) || m.Seeking(now):
		return m, ErrMatchStarted
	case waiting > 0 && (m.Length > 0 || m.Due.Sub(now) > Countdown):
		return m.openingAt(now.Add(Countdown)), nil
	}
	return m.openingAt(now), nil
}

// ClosedAt returns the match with everybody's time up at a moment. A common end
// that has come before it stands.
func (m Match) ClosedAt(t time.Time) Match {
	if m.State(t) == MatchWaiting {
		m.Opens = time.Time{}
	}
	if !m.Due.Before(m.Closes) || m.Due.After(t) {
		m.Due = t
	}
	m.Closes = t
	return m
}

// Extended returns the match with more time for some players or, if there are
// none, for everybody. It adds to any that they have been given.
func (m Match) Extended(by time.Duration, players []PlayerID, now time.Time) (Match, error) {
	if m.State(now) == MatchClosed {
		return m, ErrMatchClosed
	}
	extra := map[PlayerID]time.Duration{}
	maps.Copy(extra, m.Extra)
	for _, player := range players {
		extra[player] = m.Extra[player] + by
	}
	m.Extra = extra
	if len(players) == 0 && m.Length > 0 {
		m.Length += by
	}
	if len(players) == 0 && !m.Due.IsZero() {
		m.Due = m.Due.Add(by)
	}
	m = m.dueAt(m.Due)
	if m.openingAt(now).Closes.Sub(now) > LongestDuration || m.Closes.Sub(now) > LongestDuration {
		return m, Refusal("that would keep the match open for more than 366 days")
	}
	return m, nil
}

// A Field is who a race might yet wait for.
type Field struct {
	Active   bool      // somebody is at the board, or about to be
	LastLeft time.Time // of those who have gone with their entry open, or zero
}

// RaceOver reports whether an open race need wait no longer. The computer does
// not mind waiting, so its opponent has until the time limit to come back.
func (m Match) RaceOver(f Field, now time.Time) bool {
	if m.Kind != Race || m.Entries == 0 || f.Active {
		return false
	}
	return f.LastLeft.IsZero() || m.Computer == 0 && now.Sub(f.LastLeft) >= GoneAfter
}
