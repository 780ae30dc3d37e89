package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

func (s *Server) game(r *http.Request) (*Response, error) {
	name, format, _ := strings.Cut(r.PathValue("id"), ".")
	id, err := gamelog.ParseID(name)
	if err != nil {
		return nil, noGame
	}
	g, err := s.config.Queries.Game(r.Context(), guest, rules.ReadGame, id)
	if err != nil {
		return nil, hidden(r, err)
	}
	switch format {
	case "":
		return s.replay(r, g)
	case "jsonl":
		return s.log(r, g)
	case "png":
		picture, err := drawPicture(g.Board)
		return NewResponse(http.StatusOK, "image/png", picture), err
	}
	return nil, noGame
}

func (s *Server) replay(r *http.Request, g rules.Game) (*Response, error) {
	h, err := s.historyOf(r, g)
	if err != nil {
		return nil, err
	}
	// All but the events can have changed since the history was made.
	record := query.Record{Log: h.log, Fault: h.fault, Stored: true, Game: g, Par: s.config.Queries.Par(r.Context(), guest, g)}
	record.Log.Player, record.Log.Started = g.Name, g.Started.In(s.config.Clock.Zone)
	record.Review, err = s.config.Queries.StoredReview(r.Context(), guest, record)
	if err != nil {
		return nil, err
	}
	t := timeline{h, record.Review}
	at, err := wantedFrame(t, r.URL.Query())
	if err != nil {
		return nil, err
	}
	v := newReplayView(record, t, at)
	v.Parts = func(yield func(part) bool) { yield(t.around(at)) }
	p := v.page()
	p.Picture = fmt.Sprint(s.config.Origin, s.config.Prefix, "/game/", g.ID, ".png")
	return s.show(r, p)
}

func (s *Server) historyOf(r *http.Request, g rules.Game) (*history, error) {
	if h := s.longGames.get(g.ID, g.Events); h != nil {
		return h, nil
	}
	if err := affordableGame(r, g); err != nil {
		return nil, err
	}
	record, err := s.config.Queries.Record(r.Context(), guest, g.ID)
	if err != nil {
		return nil, hidden(r, err)
	}
	h := newHistory(record)
	if g.Events > longGame {
		s.longGames.put(h, g.Events)
	}
	return h, nil
}

func affordableGame(r *http.Request, g rules.Game) error {
	if g.Events > longGame {
		return affordable(r)
	}
	return nil
}

func (s *Server) log(r *http.Request, g rules.Game) (*Response, error) {
	if err := affordableGame(r, g); err != nil {
		return nil, err
	}
	log, err := s.config.Queries.Log(r.Context(), guest, g.ID)
	if err != nil {
		return nil, hidden(r, err)
	}
	var lines bytes.Buffer
	if err := log.Write(&lines); err != nil {
		return nil, err
	}
	// As plain text, a browser shows it.
	return NewResponse(http.StatusOK, textType, lines.Bytes()), nil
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
	text := strings.TrimSpace(choices.Get(name))
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, badRequest(fmt.Errorf("%.20q is not a whole number, which %s needs", text, name))
	}
	return int(n), nil
}
