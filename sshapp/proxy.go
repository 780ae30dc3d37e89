package sshapp

import (
	"bufio"
	"errors"
	"io"
	"net/netip"
	"slices"

	"github.com/pires/go-proxyproto"
)

func (s *Server) isBalancer(peer netip.AddrPort) bool {
	return slices.ContainsFunc(s.config.ProxyFrom, func(p netip.Prefix) bool { return p.Contains(peer.Addr()) })
}

// readProxyHeader takes the client's address from a balancer, and reports
// whether to go on. The header is optional, so that someone on the balancer's
// machine can still connect directly.
func (s *Server) readProxyHeader(c *conn) bool {
	reader := bufio.NewReader(c.Conn)
	if _, err := reader.Peek(1); err != nil {
		return false // a health check
	}
	header, err := proxyproto.Read(reader)
	switch {
	case errors.Is(err, proxyproto.ErrNoProxyProtocol):
	case err != nil:
		s.config.Log.Warn("a balancer sent a bad PROXY header", "addr", c.source().String(), "err", loggable(err.Error()))
		return false
	case header.Command.IsLocal() || header.SourceAddr == nil:
		c.checkup = true
	default:
		c.setSource(header.SourceAddr)
		s.enter(c)
	}
	c.early = make([]byte, reader.Buffered())
	_, err = io.ReadFull(reader, c.early)
	return err == nil
}
