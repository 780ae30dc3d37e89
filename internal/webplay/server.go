// Package webplay is play in a browser: one page, and a WebSocket on which a
// visit runs. The server words and lays out all that the page shows, so its
// script knows no rule.
package webplay

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/app"
)

// A Config is where the game is, and the limits that it shares with SSH.
type Config struct {
	Hub  *app.Hub
	Gate *admit.Gate
	Site url.URL // of the front page, with no slash at its end
	// IdleTimeout ends a socket on which the player does nothing. 0 lifts it.
	IdleTimeout time.Duration
	// Heartbeat is how often a socket is checked for life. Zero means 15 s.
	Heartbeat time.Duration
	// Refused hears of each visitor whom a limit turns away.
	Refused func(limit string)
}

// A Server answers for /play and all below it, as web.Config.Play.
type Server struct {
	http.Handler
	config  Config
	ctx     context.Context
	stop    context.CancelFunc
	page    *page
	tallies tallies

	mu      sync.Mutex // keeps a socket from starting after Close
	sockets sync.WaitGroup
}

// New returns a server whose sockets end with ctx.
func New(ctx context.Context, config Config) *Server {
	config.Heartbeat = cmp.Or(config.Heartbeat, 15*time.Second)
	s := &Server{config: config, page: newPage(config.Hub)}
	s.ctx, s.stop = context.WithCancel(ctx)
	go s.tallies.forgive(s.ctx)

	routes := http.NewServeMux()
	routes.HandleFunc("GET /play", s.servePage)
	routes.HandleFunc("GET /play/{version}/{name}", s.page.serveFile)
	routes.HandleFunc("GET /play/socket", s.serveSocket)
	routes.HandleFunc("POST /play/sign-in", s.signIn)
	routes.HandleFunc("POST /play/sign-out", s.signOut)
	protection := http.NewCrossOriginProtection()
	_ = protection.AddTrustedOrigin(s.origin()) // --web-url has been checked
	s.Handler = protection.Handler(routes)
	return s
}

func (s *Server) origin() string { return s.config.Site.Scheme + "://" + s.config.Site.Host }

// Close tells every page to try again, and waits for their visits to end.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.sockets.Wait()
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	s.renewCookie(w, r)
	s.page.html.ServeHTTP(w, r)
}
