package sshapp

import (
	"bufio"
	"errors"
	"net/netip"
	"slices"

	"github.com/pires/go-proxyproto"

	"example.org/gridmatch/internal/budget"
)

func (s *Server) isBalancer(peer netip.AddrPort) bool {
	return slices.ContainsFunc(s.config.ProxyFrom, func(p netip.Prefix) bool { return p.Contains(peer.Addr()) })
}

// readProxyHeader takes the client's address from a balancer, and reports
// whether to go on. The header is optional, so that someone on the balancer's
// machine can still connect directly. Anyone else's header is ignored.
func (s *Server) readProxyHeader(c *conn, reader *bufio.Reader) bool {
	listed := s.isBalancer(c.source())
	header, err := proxyproto.Read(reader)
	absent := errors.Is(err, proxyproto.ErrNoProxyProtocol)
	switch {
	case absent && listed:
		s.warnOnce(c, "an address in --proxy-protocol-from sent no PROXY header, so its players share one address limit",
			"turn the header on in the balancer: in HAProxy, send-proxy-v2")
	case absent:
	case err != nil && listed:
		s.config.Log.Warn("a balancer sent a bad PROXY header", "addr", c.source().String(), "err", loggable(err.Error()))
		return false
	case err != nil:
		return false
	case !listed:
		s.warnOnce(c, "ignored a PROXY header from an address that is not in --proxy-protocol-from",
			"if this is your balancer, add its address to that flag")
	case header.Command.IsLocal() || header.SourceAddr == nil:
		c.checkup = true
	default:
		c.setSource(header.SourceAddr)
		s.enter(c)
	}
	return true
}

// warnOnce logs a fault that a peer would repeat on every connection.
func (s *Server) warnOnce(c *conn, problem, hint string) {
	peer := c.source().Addr()
	if s.warned.add(budget.NetworkOf(peer).Addr()) {
		s.config.Log.Warn(problem, "from", peer.String(), "hint", hint)
	}
}
