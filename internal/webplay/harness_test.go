package webplay_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
	"example.org/gridmatch/internal/webplay"
	"example.org/gridmatch/sshapp"
)

func TestMain(m *testing.M) { database.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("wanted %q in:\n%s", part, text)
		}
	}
}

// A site is the game over SSH and in a browser, behind a proxy on loopback.
type site struct {
	*rig.Server
	t      *testing.T
	config webplay.Config
	url    string // of /play
}

func start(t *testing.T, o store.Options, tweaks ...func(*sshapp.Config, *webplay.Config)) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &site{t: t, url: "http://" + listener.Addr().String() + "/play"}
	s.config = webplay.Config{Site: url.URL{Scheme: "http", Host: listener.Addr().String()}, Refused: func(string) {}}
	s.Server = rig.Start(t, o, func(c *sshapp.Config) {
		c.Gate = admit.New(0, 0)
		for _, tweak := range tweaks {
			tweak(c, &s.config)
		}
		s.config.Gate = c.Gate
	})
	s.config.Hub = s.Hub
	game := webplay.New(t.Context(), s.config)
	pages := web.New(web.Config{
		Queries: s.Hub.Queries, Matches: s.Hub.Matches, Clock: s.Hub.Clock, Play: game, Log: slog.New(slog.DiscardHandler),
		ProxyFrom: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
	})
	go func() { _ = pages.Serve(listener) }() // a failure shows in the first request
	t.Cleanup(func() { must(t, pages.Close()); game.Close() })
	return s
}

func (s *site) admin(command string) string {
	s.t.Helper()
	result := client.Run(s.t, s.Addr, command, s.Admin...)
	if result.Status != 0 {
		s.t.Fatalf("%s: %+v", command, result)
	}
	return result.Stdout
}

// A visitor is a browser with no script: a jar of cookies, at an address.
type visitor struct {
	*site
	http   *http.Client
	header http.Header
}

func (s *site) visitor(address string) visitor {
	jar, _ := cookiejar.New(nil) // which has no way to fail
	v := visitor{s, &http.Client{Jar: jar}, http.Header{"X-Forwarded-For": {address}}}
	v.request(http.MethodGet, "", nil)
	return v
}

// request returns the answer's status, headers and body as text.
func (v visitor) request(method, path string, form url.Values) string {
	v.t.Helper()
	r, err := http.NewRequest(method, v.url+path, strings.NewReader(form.Encode()))
	must(v.t, err)
	r.Header = v.header.Clone()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.http.Do(r)
	must(v.t, err)
	defer response.Body.Close()
	var text strings.Builder
	text.WriteString(response.Status + "\n")
	must(v.t, response.Header.Write(&text))
	_, err = io.Copy(&text, response.Body)
	must(v.t, err)
	return text.String()
}

func (v visitor) signIn(code string, more ...string) string {
	form := url.Values{"login": {code}}
	for _, choice := range more {
		form.Set(choice, "yes")
	}
	return v.request(http.MethodPost, "/sign-in", form)
}

// A tab is an open socket, and what it has been told.
type tab struct {
	t     *testing.T
	conn  *websocket.Conn
	heard string
	view  struct {
		Me   struct{ Name string }
		Game struct {
			Picture struct{ Board string }
			Seen    struct {
				Game   string
				Events int
			}
		}
	}
}

func (v visitor) dial(query string) (*tab, error) {
	conn, _, err := websocket.Dial(v.t.Context(), v.url+"/socket?"+query, &websocket.DialOptions{HTTPClient: v.http, HTTPHeader: v.header}) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	v.t.Cleanup(func() { _ = conn.CloseNow() })
	return &tab{t: v.t, conn: conn}, nil
}

// open waits for a text in the first messages.
func (v visitor) open(query, text string) *tab {
	v.t.Helper()
	b, err := v.dial(query)
	must(v.t, err)
	b.await(text)
	return b
}

const answered = `"answered":true`

// await returns the messages up to one that has a text.
func (b *tab) await(text string) (heard string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), client.Patience)
	defer cancel()
	for !strings.Contains(heard, text) {
		_, message, err := b.conn.Read(ctx)
		if err != nil {
			b.t.Fatalf("%v, before %q, after:\n%s", err, text, heard)
		}
		must(b.t, json.Unmarshal(message, &b.view))
		heard, b.heard = heard+string(message), b.heard+string(message)
	}
	return heard
}

func (b *tab) send(message string) {
	must(b.t, b.conn.Write(b.t.Context(), websocket.MessageText, []byte(message)))
}

func (b *tab) request(do, text string) string {
	seen := b.view.Game.Seen
	message, _ := json.Marshal(map[string]any{"do": do, "text": text, "game": seen.Game, "events": seen.Events})
	return string(message)
}

func (b *tab) do(do, text string) string {
	b.t.Helper()
	b.send(b.request(do, text))
	return b.await(answered)
}

func (b *tab) firstMove() string {
	board, err := engine.ParseBoard(b.view.Game.Picture.Board)
	must(b.t, err)
	return board.Moves()[0].String()
}
