package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"example.org/gridmatch/internal/rules"
)

// guest is who every visitor is.
var guest rules.Viewer

// A maker works out the answer to a request.
type maker func(*http.Request) (*Response, error)

// errCostly sends a request to wait among the costly pages.
var errCostly = errors.New("the page is costly")

// affordable comes before work that grows with the database or with a game. A
// maker returns its error, and is called again in the costly pages' turn.
func affordable(r *http.Request) error {
	if r.Context().Value(costlyKey) == nil {
		return errCostly
	}
	return nil
}

func (s *Server) handler(makePage maker) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, err := s.answer(r, s.pages, pagesOneIn, makePage)
		if errors.Is(err, errCostly) {
			answer, err = s.answer(r.WithContext(context.WithValue(r.Context(), costlyKey, true)), s.costly, costlyOneIn, makePage)
		}
		if err != nil {
			busy(w)
			return
		}
		s.send(w, r, answer)
	})
}

// answer is from the cache, or else waits for a turn to make the page.
func (s *Server) answer(r *http.Request, queue *lane, oneIn int, makePage maker) (answer *Response, err error) {
	if answer = s.cache.get(r.RequestURI); answer != nil {
		return answer, nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), queueTimeout)
	defer cancel()
	waitErr := queue.work(ctx, network(r), oneIn, func() {
		if answer = s.cache.get(r.RequestURI); answer != nil {
			return // somebody ahead in the queue has made it
		}
		if answer, err = s.make(r, makePage); err == nil {
			s.cache.put(r.RequestURI, answer)
		}
	})
	return answer, cmp.Or(waitErr, err)
}

// send holds back a large answer, and the answer to a wrong match code. A right
// code never waits for the wrong ones.
func (s *Server) send(w http.ResponseWriter, r *http.Request, answer *Response) {
	ctx, cancel := context.WithTimeout(r.Context(), queueTimeout)
	defer cancel()
	unsent, err := s.memory.For(Visitor(r)).Take(ctx, len(answer.body))
	if err != nil {
		busy(w)
		return
	}
	defer unsent.Release()
	if answer.status == http.StatusNotFound && r.PathValue("code") != "" {
		err = s.wrongCodes.pass(ctx, network(r), wrongCodeCost)
	} else if extra := len(answer.body) / bytesPerRequest; extra > 0 {
		err = s.requests.pass(ctx, network(r), time.Duration(extra)*requestCost)
	}
	if err != nil {
		busy(w)
		return
	}
	answer.ServeHTTP(w, r)
}

// make fails only if the page is costly or its visitor has gone. Any other error has a page.
func (s *Server) make(r *http.Request, makePage maker) (*Response, error) {
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	defer cancel()
	answer, err := makePage(r.WithContext(ctx))
	if gone := r.Context().Err(); gone != nil {
		return nil, gone
	}
	if err == nil || errors.Is(err, errCostly) {
		return answer, err
	}
	trouble, expected := errors.AsType[problem](err)
	if !expected {
		s.config.Log.Warn("a page could not be made", "page", r.Pattern, "err", err)
		trouble = unavailable
	}
	answer, err = s.render(r, trouble.status, trouble.page())
	if err != nil {
		return NewResponse(trouble.status, textType, []byte(trouble.title)), nil
	}
	return answer, nil
}

func (s *Server) show(r *http.Request, p page) (*Response, error) {
	return s.render(r, http.StatusOK, p)
}

func (s *Server) render(r *http.Request, status int, p page) (*Response, error) {
	depth := strings.Count(r.URL.EscapedPath(), "/") - 1
	p.Root = cmp.Or(strings.Repeat("../", max(depth, 0)), "./")
	p.Command, p.Closed, p.Playable = s.config.SSH.SSH(), s.config.MembersOnly, s.config.Play != nil
	var html bytes.Buffer
	if err := p.write(&html); err != nil {
		return nil, err
	}
	return NewResponse(status, htmlType, html.Bytes()), nil
}
