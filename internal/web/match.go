package web

import (
	"errors"
	"net/http"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

type matchView struct {
	Code    rules.MatchCode
	Heading string
	Size    engine.Size
	Par     int // 0 until the match opens
	State   rules.MatchState
	Clock   string
	Join    string // the command, until the match closes
	Rows    []entryRow
	Lobby   []rules.Waiter
	Rematch rules.MatchCode
}

type entryRow struct {
	rules.Entry
	Time string
}

func (s *Server) match(r *http.Request) (*response, error) {
	code, err := rules.ParseMatchCode(r.PathValue("code"))
	if err != nil {
		return nil, noMatch
	}
	results, err := s.config.Matches.Show(r.Context(), guest, code)
	if errors.Is(err, match.ErrNoMatch) {
		return nil, noMatch
	} else if err != nil {
		return nil, err
	}
	m := results.Match
	v := matchView{
		Code: code, Heading: m.Heading(), Size: m.Size, State: results.State(), Clock: matchClock(m, results.Now),
		Lobby: results.Lobby, Rematch: m.Rematch,
	}
	if v.State != rules.MatchWaiting {
		v.Par = m.Par
	}
	if v.State != rules.MatchClosed {
		v.Join = s.config.SSH.Join(code)
	}
	for _, entry := range results.Entries {
		v.Rows = append(v.Rows, entryRow{entry, wording.Elapsed(entry.Took)})
	}
	// A page that reloads takes a screen reader back to its top, so it can be held still.
	live := v.State != rules.MatchClosed && !r.URL.Query().Has("still")
	return s.show(r, page{
		Template: "match", Script: "site.js", Live: live, Body: v,
		Title: v.Heading + " " + code.String(), Summary: wording.MatchLine(m, results.Now),
	})
}

func matchClock(m rules.Match, now time.Time) string {
	state := m.State(now)
	switch {
	case state == rules.MatchClosed:
		return "Closed " + m.Closes.Format(timeLayout)
	case state == rules.MatchOpen:
		return "Closes " + when(m.Closes, now)
	case m.Opens.IsZero():
		return "Waiting to start"
	}
	return "Opens " + when(m.Opens, now)
}

// when counts down the last hour.
func when(t, now time.Time) string {
	left := t.Sub(now).Round(time.Second)
	if left >= time.Hour {
		return t.Format(timeLayout)
	}
	return "in " + wording.TimeLeft(left)
}
