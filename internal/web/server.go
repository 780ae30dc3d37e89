// Package web serves the pages: how to connect, leaderboards, players, replays
// and live matches. They have no cookie, and show what a guest may see.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/budget"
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
	Origin      string          // such as "https://games.example.org"
	Prefix      string          // of the paths behind a proxy, such as "/gridmatch"
	ProxyFrom   []netip.Prefix  // the proxies whose X-Forwarded-For is believed
	MembersOnly bool
	Log         *slog.Logger
	// Play, if set, answers for /play and all below it, with the prefix taken off.
	Play http.Handler
}

// A Server serves the pages.
type Server struct {
	config Config
	routes *http.ServeMux
	http   *http.Server

	connections          *connections
	requests, wrongCodes *lane
	pages, costly        *lane
	memory               *budget.Budget
	cache                cache
	longGames            longGames
}

// New returns a server that is ready to Serve.
func New(config Config) *Server {
	s := &Server{
		config: config, routes: http.NewServeMux(), connections: newConnections(), memory: budget.New(unsentBytes),
		requests: newLane(requestsAtOnce * requestCost), wrongCodes: newLane(wrongCodesAtOnce * wrongCodeCost),
		pages: newLane(savedWork * pagesOneIn), costly: newLane(savedWork * costlyOneIn),
	}
	read := func(pattern string, h http.Handler) { s.routes.Handle(pattern, readOnly(h)) }
	read("/static/{name}", http.HandlerFunc(s.asset))
	read("/{$}", s.handler(s.home))
	if !config.MembersOnly {
		read("/top", s.redirect("/top/"+engine.Ladder()[0].String()))
		read("/top/{size}", s.handler(s.top))
		read("/player/{name}", s.handler(s.player))
		read("/game/{id}", s.handler(s.game))
		read("/match/{code}", s.handler(s.match))
	}
	if config.Play != nil {
		for _, pattern := range []string{"/play", "/play/{name}", "/play/{version}/{name}"} {
			s.routes.Handle(pattern, config.Play)
		}
	}
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.route), MaxHeaderBytes: maxHeaderBytes, DisableGeneralOptionsHandler: true,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ConnContext: withConn, ConnState: s.connections.changed,
		ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	return s
}

// Serve answers on a listener until Close, when it returns nil.
func (s *Server) Serve(listener net.Listener) error {
	err := s.http.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Close drops every connection but players' sockets. A page changes nothing, so there is nothing to wait for.
func (s *Server) Close() error { return s.http.Close() }

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", sitePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin") // a match's address is its code
	header.Set("Cache-Control", "no-cache")
	r = r.WithContext(context.WithValue(r.Context(), visitorKey, realAddress(r, s.config.ProxyFrom)))
	s.connections.claim(r)

	ctx, cancel := context.WithTimeout(r.Context(), queueTimeout)
	defer cancel()
	switch {
	case s.requests.pass(ctx, network(r), requestCost) != nil:
		busy(w)
	case len(r.RequestURI) > maxAddress:
		refuse(w, http.StatusRequestURITooLong, "That address is longer than any page's.")
	case s.config.Prefix != "" && r.URL.Path == s.config.Prefix:
		s.redirect("/").ServeHTTP(w, r)
	default:
		s.dispatch(w, r)
	}
}

// dispatch takes a path with or without the prefix, since some proxies remove it and some do not.
func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	whole := r.URL.EscapedPath()
	inner := whole
	if strings.HasPrefix(whole, s.config.Prefix+"/") {
		inner = strings.TrimPrefix(whole, s.config.Prefix)
	}
	// A prefix such as /game can also be the start of a page's own path.
	for _, candidate := range []string{inner, whole} {
		tidy := path.Clean("/" + candidate)
		request := withPath(r, tidy)
		switch _, pattern := s.routes.Handler(request); {
		case pattern == "":
			continue
		case tidy == candidate:
			s.routes.ServeHTTP(w, request)
		default: // links are relative, so the browser must have the tidy address
			s.redirect(tidy).ServeHTTP(w, r)
		}
		return
	}
	readOnly(s.handler(s.missing)).ServeHTTP(w, withPath(r, inner))
}

func withPath(r *http.Request, escaped string) *http.Request {
	changed := r.WithContext(r.Context())
	changed.URL = &url.URL{RawPath: escaped, RawQuery: r.URL.RawQuery}
	changed.URL.Path, _ = url.PathUnescape(escaped) // it is part of a path that was read before
	return changed
}

// redirect keeps the query, and stays within the prefix.
func (s *Server) redirect(to string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.TrimSuffix(s.config.Prefix+to+"?"+r.URL.RawQuery, "?"), http.StatusFound)
	})
}

func readOnly(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			refuse(w, http.StatusMethodNotAllowed, "This page can only be read.")
		case r.ContentLength != 0:
			refuse(w, http.StatusRequestEntityTooLarge, "A request for a page has no body.")
		default:
			h.ServeHTTP(w, r)
		}
	})
}

func (s *Server) asset(w http.ResponseWriter, r *http.Request) {
	file := assets()[r.PathValue("name")]
	if file == nil {
		s.handler(s.missing).ServeHTTP(w, r)
		return
	}
	// During an upgrade, another server may have named a version that this one lacks.
	if r.URL.Query().Get("v") == file.Version {
		w.Header().Set("Cache-Control", Forever)
	}
	file.ServeHTTP(w, r)
}

// refuse closes the connection too, so that the rest of the request is not read.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Connection", "close")
	http.Error(w, why, status)
}

func busy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	refuse(w, http.StatusServiceUnavailable, "The pages are busy. Try again in a moment. Games are not affected.")
}
