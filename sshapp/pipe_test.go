package sshapp_test

import (
	"io"
	"net"
	"sync"
)

// A pipeNetwork is a listener with no sockets, which synctest cannot wait on.
type pipeNetwork struct {
	arrivals chan net.Conn
	closed   chan struct{}
	closing  sync.Once
}

func newPipeNetwork() *pipeNetwork {
	return &pipeNetwork{arrivals: make(chan net.Conn), closed: make(chan struct{})}
}

// dial joins two pipes, for their buffer: both ends of SSH begin by writing.
func (n *pipeNetwork) dial(string) (net.Conn, error) {
	client, near := net.Pipe()
	far, server := net.Pipe()
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
		from.Close()
	}
	go relay(near, far)
	go relay(far, near)
	n.arrivals <- server
	return client, nil
}

func (n *pipeNetwork) Accept() (net.Conn, error) {
	select {
	case conn := <-n.arrivals:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *pipeNetwork) Close() error {
	n.closing.Do(func() { close(n.closed) })
	return nil
}

func (*pipeNetwork) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }
