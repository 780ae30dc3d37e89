package web

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.org/gridmatch/engine"
)

// These tests run on a pretended clock, so they count work and never time it.

// flood has so many visitors ask, one request after another, for a while.
func flood(s *Server, visitors int, lasts time.Duration, path func() string) {
	end := time.Now().Add(lasts)
	var group sync.WaitGroup
	for range visitors {
		group.Go(func() {
			for time.Now().Before(end) {
				s.route(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path(), nil))
			}
		})
	}
	group.Wait()
	time.Sleep(time.Minute) // for the lane's last rest
}

// withPage returns a server with one more page, which takes a while to make.
func withPage(pattern string, status int, takes time.Duration, made *atomic.Int64) *Server {
	s := New(Config{Log: slog.New(slog.DiscardHandler)})
	answer := NewResponse(status, "text/plain", nil)
	s.routes.Handle(pattern, s.handler(func(r *http.Request) (*Response, error) {
		if err := affordable(r); err != nil && r.URL.Query().Has("since") {
			return nil, err
		}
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
		flood(s, 100, time.Minute, func() string { return "/slow?" + strconv.FormatInt(asked.Add(1), 10) })
		// A fifth of the minute and of the last visitors' wait, and what was saved up.
		worked := time.Duration(made.Load()) * takes
		if worked < 12*time.Second || worked > 16*time.Second {
			t.Errorf("pages were being made for %s of a minute", worked)
		}
	})
}

func TestSlowSearchesHoldUpNoOtherPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var searches, asked atomic.Int64
		s := withPage("/slow", http.StatusOK, time.Second, &searches)
		time.AfterFunc(30*time.Second, func() { wantAtOnce(t, s, "/top/7x7", http.StatusNotFound) })
		flood(s, 10, time.Minute, func() string { return "/slow?since=" + strconv.FormatInt(asked.Add(1), 10) })
		if searches.Load() < 6 || searches.Load() > 9 {
			t.Errorf("%d searches of a second each ran in a minute", searches.Load())
		}
	})
}

func wantAtOnce(t *testing.T, s *Server, path string, status int) {
	start, answer := time.Now(), httptest.NewRecorder()
	s.route(answer, httptest.NewRequest(http.MethodGet, path, nil))
	if answer.Code != status || time.Since(start) > 0 {
		t.Errorf("%s got status %d after %s", path, answer.Code, time.Since(start))
	}
}

func TestACrowdOnOnePageCostsOnePageASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var made, asked atomic.Int64
		s := withPage("/popular", http.StatusOK, time.Millisecond, &made)
		flood(s, 20, 5*time.Second, func() string { asked.Add(1); return "/popular" })
		// 500 a second, and 500 at once.
		if made.Load() < 5 || made.Load() > 6 || asked.Load() < 2900 || asked.Load() > 3100 {
			t.Errorf("in 5 s, %d requests were answered with %d pages", asked.Load(), made.Load())
		}
	})
}

func TestWrongCodesAreSlowedAndRightOnesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var guesses, asked, shown atomic.Int64
		s := withPage("/wrong/{code}", http.StatusNotFound, 0, &guesses)
		s.routes.Handle("/right/{code}", s.handler(func(*http.Request) (*Response, error) {
			shown.Add(1)
			return NewResponse(http.StatusOK, "text/plain", nil), nil
		}))
		time.AfterFunc(30*time.Second, func() { wantAtOnce(t, s, "/right/1", http.StatusOK) })
		flood(s, 10, time.Minute, func() string { return "/wrong/" + strconv.FormatInt(asked.Add(1), 10) })
		if guesses.Load() > 350 || shown.Load() != 1 {
			t.Errorf("%d codes were tried in a minute, and %d were right", guesses.Load(), shown.Load())
		}
	})
}

func TestAddressesTakeTurns(t *testing.T) {
	for name, takes := range map[string]time.Duration{"slow pages": 50 * time.Millisecond, "many requests": 0} {
		synctest.Test(t, func(t *testing.T) {
			var made, asked atomic.Int64
			s := withPage("/slow", http.StatusOK, takes, &made)
			time.AfterFunc(5*time.Second, func() {
				start, answer, request := time.Now(), httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/slow?mine", nil)
				request.RemoteAddr = "198.51.100.7:1"
				s.route(answer, request)
				// At worst the turn in progress, one more of the flood's, and its own page.
				if took := time.Since(start); answer.Code != http.StatusOK || took > (2*pagesOneIn+1)*takes+4*requestCost {
					t.Errorf("behind %s, another address got status %d after %s", name, answer.Code, took)
				}
			})
			flood(s, 300, 6*time.Second, func() string { return "/slow?" + strconv.FormatInt(asked.Add(1), 10) })
		})
	}
}

func TestAPageStopsWhenItsVisitorHasGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Config{Log: slog.New(slog.DiscardHandler)})
		s.routes.Handle("/stuck", s.handler(func(r *http.Request) (*Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}))
		ctx, leave := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, leave)
		start := time.Now()
		s.route(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/stuck", nil))
		if time.Since(start) > time.Millisecond || s.cache.get("/stuck") != nil {
			t.Errorf("the work went on for %s, and left %v for the next visitor", time.Since(start), s.cache.get("/stuck"))
		}
	})
}

func TestOnlyAProxyIsBelieved(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}
	for _, c := range []struct{ peer, header, want string }{
		{"192.0.2.1:5", "198.51.100.7", "192.0.2.1"},
		{"10.0.0.1:5", "", "10.0.0.1"},
		{"10.0.0.1:5", "unknown", "10.0.0.1"},
		{"10.0.0.1:5", "203.0.113.9, 198.51.100.7", "198.51.100.7"},
		{"[::ffff:10.0.0.1]:5", "[2001:db8::1]:443,10.0.0.2", "2001:db8::1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.header}}}
		if got := realAddress(r, proxies).String(); got != c.want {
			t.Errorf("from %s, %q gives %s", c.peer, c.header, got)
		}
	}
}

func TestTheRulesEndOnABoardWithNoMove(t *testing.T) {
	boards := lesson()
	if !boards[0].HasMove() || !boards[1].HasMove() || boards[2].HasMove() || boards[2] == (engine.Board{}) {
		t.Errorf("the pictures are %v", boards)
	}
}
