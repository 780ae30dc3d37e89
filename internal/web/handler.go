package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// guest is who every visitor is.
var guest rules.Viewer

// A maker works out the answer to a request.
type maker func(*http.Request) (*response, error)

// handler answers from the cache, or else waits for a turn to make the page.
func (s *Server) handler(makePage maker) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		address := r.RequestURI
		answer := s.cache.get(address)
		var err error
		if answer == nil {
			shop := s.pages
			if isSearch(r.URL.Query()) {
				shop = s.searches
			}
			err = shop.do(r.Context(), func() {
				answer = s.cache.get(address) // somebody ahead in the queue may have made it
				if answer == nil {
					answer = s.make(r, makePage)
					s.cache.put(address, answer)
				}
			})
		}
		if err == nil {
			err = s.pace(r, answer)
		}
		if err != nil {
			busy(w)
			return
		}
		answer.send(w, r)
	})
}

// pace holds back a large answer, and the answer to a wrong match code. A right
// code never waits for the wrong ones.
func (s *Server) pace(r *http.Request, answer *response) error {
	// Making the page may have used up the request's own time.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), queuePatience)
	defer cancel()
	if answer.status == http.StatusNotFound && r.PathValue("code") != "" {
		return waitFor(ctx, s.wrongCodes, 1)
	}
	return waitFor(ctx, s.requests, answer.lengthFor(r)/bytesPerRequest)
}

// make goes on if this visitor leaves, since others may be waiting for the same page.
func (s *Server) make(r *http.Request, makePage maker) *response {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), queryPatience)
	defer cancel()
	answer, err := makePage(r.WithContext(ctx))
	if err == nil {
		return answer
	}
	trouble, expected := errors.AsType[problem](err)
	if !expected {
		s.config.Log.Warn("a page could not be made", "page", r.Pattern, "err", err)
		trouble = unavailable
	}
	answer, err = s.render(r, trouble.status, trouble.page())
	if err != nil {
		return newResponse(trouble.status, "text/plain; charset=utf-8", []byte(trouble.title))
	}
	return answer
}

func (s *Server) show(r *http.Request, p page) (*response, error) {
	return s.render(r, http.StatusOK, p)
}

func (s *Server) render(r *http.Request, status int, p page) (*response, error) {
	depth := strings.Count(r.URL.EscapedPath(), "/") - 1
	p.Root = cmp.Or(strings.Repeat("../", max(depth, 0)), "./")
	p.Command, p.Closed = s.config.SSH.SSH(), s.config.MembersOnly
	var html bytes.Buffer
	if err := p.write(&html); err != nil {
		return nil, err
	}
	return newResponse(status, "text/html; charset=utf-8", html.Bytes()), nil
}
