package sshapp

import (
	"sync/atomic"
	"time"
)

// epoch lets a moment on the monotonic clock fit in an atomic integer.
var epoch = time.Now().Add(-time.Second)

// A stopwatch is cheap enough to start at every read and write, which a timer or
// a deadline is not.
type stopwatch struct{ started atomic.Int64 }

func (w *stopwatch) start()        { w.started.Store(int64(time.Since(epoch))) }
func (w *stopwatch) stop()         { w.started.Store(0) }
func (w *stopwatch) running() bool { return w.started.Load() != 0 }

// elapsed is 0 for a stopwatch that is not running.
func (w *stopwatch) elapsed(now time.Duration) time.Duration {
	started := w.started.Load()
	if started != 0 {
		return now - time.Duration(started)
	}
	return 0
}

// sweepsPerTimeout sets how closely the time limits are kept.
const sweepsPerTimeout = 30

// sweep enforces the time limits of every connection, so that an idle one needs
// no timer or goroutine of its own.
func (s *Server) sweep() {
	interval := max(time.Millisecond, min(s.config.HandshakeTimeout, s.config.StallTimeout)/sweepsPerTimeout)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-s.ctx.Done():
			return
		}
		for _, c := range s.lobby.overdue(s.config.HandshakeTimeout) {
			c.refuse(RefusedHandshake)
		}
		now := time.Since(epoch)
		for _, c := range s.lobby.all() {
			c.credit(int(interval.Seconds() * forgivenPerSecond))
			c.forgetIfRead()
			if c.probeOrGiveUp(now, s.config.StallTimeout) {
				c.refuse(RefusedStalled)
			}
		}
	}
}

// probeOrGiveUp sends a keepalive to a client that has been silent for most of
// limit, and reports whether the client has stalled. The time to answer counts
// from the keepalive, so a server that was itself paused drops nobody.
func (c *conn) probeOrGiveUp(now, limit time.Duration) (stalled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.channels) == 0 {
		return false // the lobby is timing it
	}
	blocked := c.writing.elapsed(now)
	for _, ch := range c.channels {
		blocked = max(blocked, ch.writing.elapsed(now))
	}
	silent := c.heard.elapsed(now)
	if silent > limit*3/4 && !c.probe.running() {
		c.probe.start()
		sshConn := c.ssh
		go func() {
			defer c.probe.stop()
			_, _, _ = sshConn.SendRequest("keepalive@openssh.com", true, nil) // any answer will do
		}()
	}
	return blocked > limit || silent > limit && c.probe.elapsed(now) > limit/4
}
