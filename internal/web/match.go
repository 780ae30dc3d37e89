package web

import (
	"errors"
	"html/template"
	"net/http"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/qr"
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
	Link    string // the same for a browser, if the server has play in one
	QR      template.HTML
	Rows    []entryRow
	Lobby   []rules.Waiter
	Rematch rules.MatchCode
}

type entryRow struct {
	rules.Entry
	Time string
	Note string // why it has no rank
}

func (s *Server) match(r *http.Request) (*Response, error) {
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
		v.Join, v.Link = s.config.SSH.Join(code), s.config.SSH.JoinLink(code)
		v.QR = qr.SVG(v.Link)
	}
	for _, entry := range results.Entries {
		v.Rows = append(v.Rows, entryRow{entry, wording.Elapsed(entry.Took), whyUnranked(entry)})
	}
	// A page that reloads takes a screen reader back to its top, so it can be held still.
	// A closed match can still change, by a void or a rematch.
	live := !r.URL.Query().Has("still")
	return s.show(r, page{
		Template: "match", Script: "site.js", Live: live, Body: v,
		Title: v.Heading + " " + code.String(), Summary: wording.MatchLine(m, results.Now),
	})
}

func whyUnranked(e rules.Entry) string {
	switch {
	case e.Status == rules.EntryVoid:
		return "No rank: the game was voided"
	case e.Looked:
		return "No rank: saw the board or another’s moves first"
	}
	return ""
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
