package webplay

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
)

const (
	longestRequest = 1024     // bytes, as for a typed line
	longestDropped = 64 << 10 // a longer message closes the socket
	missedBeats    = 3        // for which a page may leave a ping unanswered
	lastWords      = 2 * time.Second
)

// Why a socket ends, beyond the reasons that a visit has.
var (
	errGone     = errors.New("the connection was lost")
	errStopping = errors.New("the server is restarting")
	errIdle     = errors.New("you have been away for a while, and your game is saved")
	errStranger = errors.New("this server is for members only")
)

// A socket is one page's connection.
type socket struct {
	server *Server
	conn   *websocket.Conn
	ctx    context.Context
	end    context.CancelCauseFunc
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		http.Error(w, refusal(errStopping), http.StatusServiceUnavailable)
		return
	}
	s.sockets.Add(1)
	s.mu.Unlock()

	k := &socket{server: s}
	k.ctx, k.end = context.WithCancelCause(context.Background())
	var err error
	k.conn, err = websocket.Accept(pacedWriter{w, k.ctx}, r, &websocket.AcceptOptions{OriginPatterns: []string{s.origin()}})
	if err != nil { // which has been answered
		s.sockets.Done()
		return
	}
	c, err := s.admit(r)
	query := r.URL.Query()
	// The request's own goroutine ends here, and so gives its buffers back.
	go func() {
		defer s.sockets.Done()
		if err == nil {
			err = k.run(c, query)
			c.leave()
		}
		k.close(err)
	}()
}

// run returns why the visit ended.
func (k *socket) run(c caller, query url.Values) (err error) {
	began := time.Now()
	c.Log.Info("connected")
	defer func() {
		if value := recover(); value != nil {
			c.Log.Error("a session panicked", "panic", fault.PanicReport(value))
			err = term.ErrPanic
		}
		c.Log.Info("disconnected", "reason", err, "after", time.Since(began).Round(time.Millisecond))
	}()
	defer context.AfterFunc(k.server.ctx, func() { k.end(errStopping) })()
	session, err := k.identify(c.Caller, query)
	if err != nil {
		return err
	}
	visit := play.New(k.ctx, k.server.config.Hub, session)
	defer visit.Close()
	// The visit may be stuck in a write to a page that has stopped reading.
	defer context.AfterFunc(visit.Context(), func() { time.AfterFunc(lastWords, k.drop) })()
	f := newFront(visit, session, k.send)
	defer f.close()
	go k.read(f, c.rate)
	k.beat(f)
	return visit.Run(f, f.arrive(query))
}

func (k *socket) identify(c account.Caller, query url.Values) (*account.Session, error) {
	if c.Cookie == "" {
		site := k.server.config.Site
		return nil, errors.New("this browser kept no cookie: allow cookies, and play at " + site.String() + "/play")
	}
	session, err := k.server.config.Hub.Accounts.Greet(k.ctx, c)
	switch {
	case err != nil:
		return nil, err
	case query.Has("player") && query.Get("player") != playerOf(session):
		return nil, account.ErrSignedOut // while the page was away, and it still shows that player
	case !session.Admitted():
		return nil, errStranger
	}
	return session, nil
}

// read passes requests to the visit, and answers pings itself, since the visit may be busy.
func (k *socket) read(f *front, rate *term.Rate) {
	defer k.end(errGone)
	k.conn.SetReadLimit(longestDropped)
	for {
		text, err := k.next()
		if err != nil || rate.Wait(k.ctx, len(text)) != nil {
			return
		}
		request := parseRequest(text)
		if request.Do == "ping" {
			k.send(&message{})
			continue
		}
		select {
		case f.inputs <- f.input(request):
		case <-k.ctx.Done():
			return
		}
	}
}

// next returns enough of a message to tell whether it is too long, and drops the rest.
func (k *socket) next() ([]byte, error) {
	_, reader, err := k.conn.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(reader, longestRequest+1))
	if err == nil && len(text) > longestRequest {
		_, err = io.Copy(io.Discard, reader)
	}
	return text, err
}

// send may run on any goroutine. If the page does not read, it blocks until the heartbeat drops the socket.
func (k *socket) send(m *message) {
	text, _ := json.Marshal(m) // every part of a message has a JSON form
	if k.conn.Write(context.Background(), websocket.MessageText, text) != nil {
		k.end(errGone)
	}
}

// beat ends a socket that is dead, unread, idle or signed out. It keeps no goroutine between beats.
func (k *socket) beat(f *front) {
	config := &k.server.config
	time.AfterFunc(config.Heartbeat, func() {
		ctx, cancel := context.WithTimeout(context.Background(), missedBeats*config.Heartbeat)
		defer cancel()
		switch {
		case k.ctx.Err() != nil:
		case k.conn.Ping(ctx) != nil:
			k.end(errGone)
			k.drop()
		default:
			k.checkIdle(f)
			k.beat(f)
		}
	})
}

func (k *socket) checkIdle(f *front) {
	if f.shared { // another tab may have kept the sign-in alive, which only the store knows
		if reason, _ := f.session.BrowserDismissal(k.ctx); reason != nil {
			k.end(reason)
		}
	}
	config := &k.server.config
	left := config.IdleTimeout - f.idleFor()
	switch {
	case config.IdleTimeout == 0:
	case left <= 0:
		k.end(errIdle)
	case left <= 4*config.Heartbeat && !f.warned.Swap(true):
		k.send(&message{Notes: []note{{Text: "Are you still there? This session is about to end.", Button: &button{Label: "Yes", Send: request{Do: "here"}}}}})
	}
}

func (k *socket) drop() { _ = k.conn.CloseNow() } // it may be closed already

// close tells the page why, and what to do next.
func (k *socket) close(why error) {
	defer k.end(errGone)
	defer k.drop()
	if why == nil || errors.Is(why, errGone) {
		return
	}
	last := &ending{Text: refusal(why), Then: "wait"}
	switch {
	case errors.Is(why, errStopping), errors.Is(why, admit.ErrFull), errors.Is(why, admit.ErrAddress), rules.IsTrouble(why):
		last.Then = "retry"
	case errors.Is(why, errStranger):
		last.Then = "sign in"
	case errors.Is(why, account.ErrSignedOut), errors.Is(why, account.ErrBanned), errors.Is(why, account.ErrDeleted):
		last.Then = "forget"
	}
	defer time.AfterFunc(lastWords, k.drop).Stop()
	k.send(&message{End: last})
}

// A pacedWriter gives the socket a connection whose reads keep to the rate for
// input. That also slows frames that never become a message, such as pings.
type pacedWriter struct {
	http.ResponseWriter
	ctx context.Context
}

func (w pacedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	return pacedConn{conn, w.ctx, term.NewRate()}, buffers, err
}

type pacedConn struct {
	net.Conn
	ctx  context.Context
	rate *term.Rate
}

func (c pacedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	_ = c.rate.Wait(c.ctx, n) // a socket that is ending need not wait
	return n, err
}
