package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/systemd"
)

func sshListeners(address string) ([]net.Listener, error) {
	passed, err := systemd.Listeners()
	if err != nil || len(passed) > 0 {
		return passed, err
	}
	listener, err := listen("--listen", address)
	return []net.Listener{listener}, err
}

func listen(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	_, malformed := errors.AsType[*net.AddrError](err)
	switch {
	case err == nil:
		return listener, nil
	case malformed:
		return nil, command.Usage(fmt.Errorf("%s takes HOST:PORT or :PORT, such as localhost:23234, not %q", flag, address))
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fault.Hint(fmt.Errorf("%s is already in use", address), "stop the server that has it, or choose another port with %s", flag)
	case errors.Is(err, os.ErrPermission):
		return nil, fault.Hint(fmt.Errorf("this user may not listen on %s", address), "choose a port above 1023, or let the systemd socket unit hold it")
	}
	return nil, fault.Hint(err, "give %s an address of this machine", flag)
}

// sshCommand is what a player on this machine would type.
func sshCommand(addr net.Addr) string {
	tcp, ok := addr.(*net.TCPAddr)
	if !ok {
		return "ssh HOST"
	}
	host := tcp.IP.String()
	if tcp.IP.IsUnspecified() || tcp.IP.Equal(net.IPv4(127, 0, 0, 1)) {
		host = "localhost"
	}
	if tcp.Port == 22 {
		return "ssh " + host
	}
	return fmt.Sprintf("ssh -p %d %s", tcp.Port, host)
}
