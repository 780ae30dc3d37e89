package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

func (s *Server) game(r *http.Request) (*response, error) {
	name, wantsLog := strings.CutSuffix(r.PathValue("id"), ".jsonl")
	id, err := gamelog.ParseID(name)
	if err != nil {
		return nil, noGame
	}
	if wantsLog {
		return s.log(r, id)
	}
	record, err := s.config.Queries.Record(r.Context(), guest, id)
	if err != nil {
		return nil, hidden(r, err)
	}
	record.Review, err = s.config.Queries.StoredReview(r.Context(), guest, record)
	if err != nil {
		return nil, err
	}
	t := newTimeline(record)
	at, err := wantedFrame(t, r.URL.Query())
	if err != nil {
		return nil, err
	}
	record.Log.Started = record.Log.Started.In(s.config.Clock.Zone)
	return s.show(r, newReplayView(record, t, at).page())
}

func (s *Server) log(r *http.Request, id gamelog.ID) (*response, error) {
	log, err := s.config.Queries.Log(r.Context(), guest, id)
	if err != nil {
		return nil, hidden(r, err)
	}
	var lines bytes.Buffer
	if err := log.Write(&lines); err != nil {
		return nil, err
	}
	// As plain text, a browser shows it.
	return newResponse(http.StatusOK, "text/plain; charset=utf-8", lines.Bytes()), nil
}

// hidden keeps the reason for a refusal to itself, since that would tell that the game exists.
func hidden(r *http.Request, err error) error {
	if rules.IsTrouble(err) || r.Context().Err() != nil {
		return err
	}
	return noGame
}

// wantedFrame reads ?move=N, or ?event=N, which also reaches positions that were undone.
func wantedFrame(t timeline, choices url.Values) (int, error) {
	if choices.Has("move") {
		move, err := number(choices, "move")
		return t.frameOfMove(move), err
	}
	event, err := number(choices, "event")
	return t.within(event), err
}

// number gives 0 for a choice that was left out.
func number(choices url.Values, name string) (int, error) {
	text := choices.Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, badRequest(fmt.Errorf("%.20q is not a whole number, which %s needs", text, name))
	}
	return int(n), nil
}
