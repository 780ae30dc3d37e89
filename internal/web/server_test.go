package web_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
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

func TestConnectionsAreCappedAndSilentOnesClosed(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	const limit = 1024
	silent := make([]net.Conn, limit)
	for i := range silent {
		silent[i] = s.dial("GET / HT")
	}
	last := s.dial("GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	rig.Join(t, s.Addr).Move()

	response, err := http.ReadResponse(bufio.NewReader(last), nil)
	must(t, err)
	if response.StatusCode != http.StatusOK {
		t.Errorf("the visitor who waited got status %d", response.StatusCode)
	}
	// Connections are timed from when they were taken, so one of the first must have made room.
	for _, conn := range silent[:50] {
		must(t, conn.SetReadDeadline(time.Now().Add(5*time.Millisecond)))
		_, err := io.ReadAll(conn)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
	}
	t.Error("a connection past the limit was served while the others were all open")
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
	_, plain := ask("")
	if !compressed.Uncompressed || plain != compressed.body {
		t.Error("the page is not the same with and without gzip")
	}
	status, _ := ask(fmt.Sprintf("If-None-Match: %s\r\n", compressed.Header.Get("ETag")))
	if status != http.StatusNotModified {
		t.Errorf("a page that the client has is sent with status %d", status)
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
