package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

func (s *site) dial(request string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.address)
	must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(client.Patience)))
	_, err = io.WriteString(conn, request)
	must(s.t, err)
	return conn
}

func TestRequestLimits(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	for request, status := range map[string]int{
		"GET / HTTP/1.1\r\n":                                           http.StatusOK,
		"HEAD / HTTP/1.1\r\n":                                          http.StatusOK,
		"POST / HTTP/1.1\r\n":                                          http.StatusMethodNotAllowed,
		"GET / HTTP/1.1\r\nContent-Length: 9999999\r\n":                http.StatusRequestEntityTooLarge,
		"GET /" + strings.Repeat("a", 600) + " HTTP/1.1\r\n":           http.StatusRequestURITooLong,
		"GET / HTTP/1.1\r\nX: " + strings.Repeat("a", 24<<10) + "\r\n": http.StatusRequestHeaderFieldsTooLarge,
	} {
		response, err := http.ReadResponse(bufio.NewReader(s.dial(request+"Host: x\r\n\r\n")), nil)
		must(t, err)
		if response.StatusCode != status {
			t.Errorf("%.40q has status %d, not %d", request, response.StatusCode, status)
		}
	}
}

func TestTheOldestOfTooManyConnectionsMakesWay(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.ProxyFrom = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	const request = "HEAD / HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n"
	other := s.dial(request)
	answers := bufio.NewReader(other)
	_, err := http.ReadResponse(answers, &http.Request{Method: http.MethodHead})
	must(t, err)
	// Each has begun a request, so only the limit can close it this soon.
	first := s.dial("GET / HT")
	for range 1023 {
		s.dial("GET / HT")
	}
	_, _ = io.ReadAll(first) // it ends, or is reset
	_, err = io.WriteString(other, request)
	must(t, err)
	if _, err := http.ReadResponse(answers, nil); err != nil {
		t.Errorf("another address lost its older connection: %v", err)
	}
}

func TestEveryAnswerHasAStrictPolicyAndNoCookie(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	for _, path := range []string{"/", "/top/6x8", "/top/6x8?by=x", "/nothing", "/static/site.css"} {
		header := s.get(path).Header
		policy := header.Get("Content-Security-Policy")
		strict := strings.HasPrefix(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe")
		if !strict || header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Set-Cookie") != "" {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
}

func TestAClientGetsAPageInTheFormThatItAsksFor(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	compressed := s.get("/top/6x8")
	ask := func(header string) (int, string) {
		response, err := http.ReadResponse(bufio.NewReader(s.dial("GET /top/6x8 HTTP/1.1\r\nHost: x\r\n"+header+"\r\n")), nil)
		must(t, err)
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(body)
	}
	for _, header := range []string{"", "Accept-Encoding: gzip;q=0\r\n", "Accept-Encoding: br, notgzip\r\n"} {
		if _, plain := ask(header); !compressed.Uncompressed || plain != compressed.body {
			t.Errorf("with %q, the page is not the same as with gzip", header)
		}
	}
	for _, tags := range []string{compressed.Header.Get("ETag"), `"other", ` + compressed.Header.Get("ETag"), "*"} {
		if status, _ := ask(fmt.Sprintf("If-None-Match: %s\r\n", tags)); status != http.StatusNotModified {
			t.Errorf("a page that the client has as %s is sent with status %d", tags, status)
		}
	}
}

func TestAnUntidyAddressReachesItsPage(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.Prefix = "/gm" })
	s.enrol("ada")
	for from, to := range map[string]string{
		"/gm//top/6x8": "/gm/top/6x8", "/gm/top": "/gm/top/6x8", "/gm/top/?by=form": "/gm/top/6x8?by=form", "/gm/top/6x8/": "/gm/top/6x8",
		"/gm/player/ada/": "/gm/player/ada", "//top/6x8": "/gm/top/6x8", "/gm//": "/gm/", "/gm/top/6x8?limit=all": "/gm/top/6x8?limit=all",
	} {
		if got := s.get(from); got.StatusCode != http.StatusOK || got.Request.URL.RequestURI() != to {
			t.Errorf("%s led to %s, with status %d", from, got.Request.URL, got.StatusCode)
		}
	}
}

func TestAPrefixMayBeLeftOnOrTakenOff(t *testing.T) {
	t.Parallel()
	// This prefix is also how a page's own path starts.
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.Prefix = "/top" })
	s.want("/top/top/6x8", http.StatusOK, "Best games on 6x8", `href="../static/site.css`)
	s.want("/top/6x8", http.StatusOK, "Best games on 6x8", `href="../static/site.css`)
	s.want("/top/static/site.css", http.StatusOK, ".board")
	s.want("/top/no/page", http.StatusNotFound, `href="../static/site.css`)
	front := s.get("/top")
	if front.Request.URL.Path != "/top/" || !strings.Contains(front.body, fingerprint) {
		t.Errorf("the bare prefix led to %s", front.Request.URL)
	}
}

func TestADatabaseInTroubleIsNotAMissingPage(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := startSite(t, o)
	s.Deal(rig.Scoring(10))
	game := rig.Join(t, s.Addr).Finish()
	db := database.Connect(t, o)
	database.Exec(t, db, `ALTER TABLE events RENAME TO elsewhere`)
	page := s.want("/game/"+game, http.StatusServiceUnavailable, "Try again")
	if strings.Contains(page, "events") {
		t.Errorf("the page quotes the database:\n%s", page)
	}
	database.Exec(t, db, `ALTER TABLE elsewhere RENAME TO events`)
	s.becomes("/game/"+game, http.StatusOK)
}
