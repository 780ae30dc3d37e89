// Package web serves read-only pages: how to connect, leaderboards, players,
// replays and live matches. Every visitor is a guest, and sees what a guest may.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"

	"charm.land/log/v2"
	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A Config is what the pages show, and where they are.
type Config struct {
	Queries     *query.Queries
	Clock       rules.Clock
	Matches     *match.Service
	SSH         wording.Address // where players connect
	Fingerprint func() string   // of the host key, which can change while the server runs
	Prefix      string          // of the paths behind a proxy, such as "/gridmatch"
	MembersOnly bool
	Log         *log.Logger
}

// A Server serves the pages.
type Server struct {
	config          Config
	routes          *http.ServeMux
	http            *http.Server
	requests        *rate.Limiter
	wrongCodes      *rate.Limiter
	pages, searches *workshop
	cache           cache
}

// New returns a server that is ready to Serve.
func New(config Config) *Server {
	s := &Server{
		config: config, routes: http.NewServeMux(), pages: newWorkshop(pagesOneIn), searches: newWorkshop(searchesOneIn),
		requests:   rate.NewLimiter(requestsPerSecond, requestsPerSecond),
		wrongCodes: rate.NewLimiter(wrongCodesPerSecond, wrongCodesAtOnce),
	}
	s.routes.HandleFunc("/static/{name}", s.asset)
	s.routes.Handle("/{$}", s.handler(s.home))
	if !config.MembersOnly {
		s.routes.Handle("/top/{size}", s.handler(s.top))
		s.routes.Handle("/player/{name}", s.handler(s.player))
		s.routes.Handle("/game/{id}", s.handler(s.game))
		s.routes.Handle("/match/{code}", s.handler(s.match))
	}
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.route), MaxHeaderBytes: maxHeaderBytes, DisableGeneralOptionsHandler: true,
		ReadTimeout: readPatience, WriteTimeout: writePatience, IdleTimeout: idlePatience,
		ErrorLog: config.Log.StandardLog(log.StandardLogOptions{ForceLevel: log.WarnLevel}),
	}
	return s
}

// Serve answers on a listener until Close, when it returns nil.
func (s *Server) Serve(listener net.Listener) error {
	paced := pacedListener{listener, rate.NewLimiter(requestsPerSecond, requestsPerSecond)}
	err := s.http.Serve(netutil.LimitListener(paced, maxConnections))
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Close drops every connection. A page changes nothing, so there is nothing to wait for.
func (s *Server) Close() error { return s.http.Close() }

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", sitePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer") // a match's address is its code
	header.Set("Cache-Control", "no-cache")
	ctx, cancel := context.WithTimeout(r.Context(), queuePatience)
	defer cancel()
	r = r.WithContext(ctx)

	err := waitFor(ctx, s.requests, 1)
	switch {
	case err != nil:
		busy(w)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		refuse(w, http.StatusMethodNotAllowed, "These pages can only be read. GridMatch is played over SSH.")
	case r.ContentLength != 0:
		refuse(w, http.StatusRequestEntityTooLarge, "A request for a page has no body.")
	case len(r.RequestURI) > maxAddress:
		refuse(w, http.StatusRequestURITooLong, "That address is longer than any page's.")
	case s.config.Prefix != "" && r.URL.Path == s.config.Prefix:
		http.Redirect(w, r, s.config.Prefix+"/", http.StatusFound)
	default:
		s.dispatch(w, r)
	}
}

// dispatch takes a path with or without the prefix, since some proxies remove it and some do not.
func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	inner := r
	if s.config.Prefix != "" && strings.HasPrefix(r.URL.Path, s.config.Prefix+"/") {
		inner = r.Clone(r.Context())
		inner.URL.Path = strings.TrimPrefix(r.URL.Path, s.config.Prefix)
		inner.URL.RawPath = strings.TrimPrefix(r.URL.RawPath, s.config.Prefix)
	}
	// A prefix such as /game can also be the start of a page's own path.
	for _, request := range []*http.Request{inner, r} {
		_, pattern := s.routes.Handler(request)
		if pattern != "" {
			s.routes.ServeHTTP(w, request)
			return
		}
	}
	s.handler(s.missing).ServeHTTP(w, inner)
}

func (s *Server) asset(w http.ResponseWriter, r *http.Request) {
	file := assets()[r.PathValue("name")]
	if file == nil {
		s.handler(s.missing).ServeHTTP(w, r)
		return
	}
	// During an upgrade, another server may have named a version that this one lacks.
	if r.URL.Query().Get("v") == file.version {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	file.send(w, r)
}

// refuse closes the connection too, so that the rest of the request is not read.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Connection", "close")
	http.Error(w, why, status)
}

func busy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	refuse(w, http.StatusServiceUnavailable, "The pages are busy. Try again in a moment. Games over SSH are not affected.")
}
