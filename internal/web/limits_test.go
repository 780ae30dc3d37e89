package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"charm.land/log/v2"
)

// These tests run on a pretended clock, so they count work and never time it.

// flood has so many visitors ask, one request after another, for a minute.
func flood(s *Server, visitors int, path func() string) {
	end := time.Now().Add(time.Minute)
	var group sync.WaitGroup
	for range visitors {
		group.Go(func() {
			for time.Now().Before(end) {
				s.route(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path(), nil))
			}
		})
	}
	group.Wait()
	time.Sleep(time.Minute) // for the workshop's last rest
}

// withPage returns a server with one more page, which takes a while to make.
func withPage(pattern string, status int, takes time.Duration, made *atomic.Int64) *Server {
	s := New(Config{Log: log.New(io.Discard)})
	answer := newResponse(status, "text/plain", nil)
	s.routes.Handle(pattern, s.handler(func(*http.Request) (*response, error) {
		made.Add(1)
		time.Sleep(takes)
		return answer, nil
	}))
	return s
}

func TestAFloodGetsAFixedShareOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const takes = 50 * time.Millisecond
		var made, asked atomic.Int64
		s := withPage("/slow", http.StatusOK, takes, &made)
		flood(s, 100, func() string { return "/slow?" + strconv.FormatInt(asked.Add(1), 10) })
		// A fifth of the minute and of the last visitors' wait, and what was saved up.
		worked := time.Duration(made.Load()) * takes
		if worked < 12*time.Second || worked > 16*time.Second {
			t.Errorf("pages were being made for %s of a minute", worked)
		}
	})
}

func TestACrowdOnOnePageCostsOnePageASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var made, asked atomic.Int64
		s := withPage("/popular", http.StatusOK, time.Millisecond, &made)
		flood(s, 20, func() string { asked.Add(1); return "/popular" })
		if made.Load() < 55 || made.Load() > 61 || asked.Load() < 29_000 || asked.Load() > 31_000 {
			t.Errorf("in a minute, %d requests were answered with %d pages", asked.Load(), made.Load())
		}
	})
}

func TestWrongCodesAreSlowedAndRightOnesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var guesses, asked, shown atomic.Int64
		s := withPage("/wrong/{code}", http.StatusNotFound, 0, &guesses)
		s.routes.Handle("/right/{code}", s.handler(func(*http.Request) (*response, error) {
			shown.Add(1)
			return newResponse(http.StatusOK, "text/plain", nil), nil
		}))
		time.AfterFunc(30*time.Second, func() {
			soon, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
			defer cancel()
			answer := httptest.NewRecorder()
			s.route(answer, httptest.NewRequestWithContext(soon, http.MethodGet, "/right/1", nil))
			if answer.Code != http.StatusOK {
				t.Errorf("among wrong codes, a right one got status %d", answer.Code)
			}
		})
		flood(s, 10, func() string { return "/wrong/" + strconv.FormatInt(asked.Add(1), 10) })
		if guesses.Load() > 350 || shown.Load() != 1 {
			t.Errorf("%d codes were tried in a minute, and %d were right", guesses.Load(), shown.Load())
		}
	})
}
