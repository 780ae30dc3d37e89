//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// A balancer sends each new connection to the next server, and can lose what passes.
type balancer struct {
	net.Listener
	loseRequests, loseAnswers atomic.Bool
	lost                      atomic.Int32

	mu      sync.Mutex
	servers []string
	open    []net.Conn
}

func newBalancer(t *testing.T) *balancer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	b := &balancer{Listener: listener}
	t.Cleanup(func() { _ = b.Close(); b.cut() })
	go func() {
		for conn, err := b.Accept(); err == nil; conn, err = b.Accept() {
			b.carry(conn)
		}
	}()
	return b
}

func (b *balancer) carry(conn net.Conn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.servers = append(b.servers[1:], b.servers[0])
	server, err := net.Dial("tcp", b.servers[0])
	if err != nil {
		_ = conn.Close()
		return
	}
	b.open = append(b.open, conn, server)
	pass := func(to, from net.Conn, lose *atomic.Bool) {
		_, _ = io.Copy(lossy{to, lose, &b.lost}, from)
		_ = to.Close()
	}
	go pass(server, conn, &b.loseRequests)
	go pass(conn, server, &b.loseAnswers)
}

type lossy struct {
	io.Writer
	lose *atomic.Bool
	lost *atomic.Int32
}

func (l lossy) Write(p []byte) (int, error) {
	if l.lose.Load() {
		l.lost.Add(1)
		return len(p), nil
	}
	return l.Writer.Write(p)
}

func (b *balancer) use(servers ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.servers = servers
}

// cut ends every connection, and carries the next ones whole.
func (b *balancer) cut() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, conn := range b.open {
		_ = conn.Close()
	}
	b.open = nil
	b.loseRequests.Store(false)
	b.loseAnswers.Store(false)
	b.lost.Store(0)
}

func (s site) movesPlayed() (moves int) {
	var games []struct{ Moves int }
	must(s.t, json.Unmarshal([]byte(s.host("games", "--json")), &games))
	for _, g := range games {
		moves += g.Moves
	}
	return moves
}

// It goes through the manual's nginx, under a path, to two servers with no sticky sessions.
func TestAMoveIsPlayedOnceOrNotAtAll(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, between := newSite(t, o), newBalancer(t)
		between.use("127.0.0.1:0")
		front := browser.Nginx(t, between.Addr().String()) + "/gridmatch"
		flags := []string{"--web-play", "--web-listen", "127.0.0.1:0", "--web-url", front, "--web-proxy-from", "127.0.0.1/32"}
		one, other := s.serve(flags...), s.serve(flags...)
		between.use(pagesAddress(one), pagesAddress(other))
		p := phone(t, front+"/play")
		p.Tolerate("WebSocket connection")
		start := p.board()
		at := start.Moves()[0]
		p.move(at)
		p.Tap("Undo")
		p.awaitBoard(start)
		after, _ := start.Play(at)

		// interrupt loses a move or its answer, and waits until the page is back.
		interrupt := func(lose *atomic.Bool, then func()) {
			t.Helper()
			p.Until(`!document.body.classList.contains("offline")`)
			browser.Read[bool](p.Tab, `(window.wasOffline = false, new MutationObserver(() => { window.wasOffline = true })
				.observe(document.querySelector("#offline"), {childList: true}), true)`)
			lose.Store(true)
			p.tapGroup(at)
			rig.Eventually(t, "something to be lost", func() bool { return between.lost.Load() > 0 })
			if lose == &between.loseAnswers {
				rig.Eventually(t, "the move to be stored", func() bool { return s.movesPlayed() == 1 })
			}
			if p.board() != start {
				t.Fatal("the page shows a move that it has had no answer to")
			}
			then()
			p.Until(`wasOffline && !document.body.classList.contains("offline")`)
		}
		crash := func() {
			one.Crash()
			other.Crash()
			between.cut()
			p.WaitFor("#offline", "Offline")
			one, other = s.serve(flags...), s.serve(flags...)
			between.use(pagesAddress(one), pagesAddress(other))
		}
		for _, trouble := range []func(){between.cut, crash} {
			interrupt(&between.loseRequests, trouble)
			if p.board() != start || s.movesPlayed() != 0 {
				t.Fatal("a move that never arrived was played")
			}
			interrupt(&between.loseAnswers, trouble)
			if p.board() != after || s.movesPlayed() != 1 {
				t.Fatalf("a move whose answer was lost was played %d times", s.movesPlayed())
			}
			p.Tap("Undo")
			p.awaitBoard(start)
		}
		contains(t, s.host("verify"), "No faults")
	})
}
