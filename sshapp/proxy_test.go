package sshapp_test

import (
	"bufio"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/pires/go-proxyproto"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func proxyHeader(version byte, source string) []byte {
	from := net.TCPAddrFromAddrPort(netip.MustParseAddrPort(source))
	return must(proxyproto.HeaderProxyFromAddrs(version, from, from).Format())
}

// from connects over loopback as a balancer would for a client at source.
func from(version byte, source string) client.Option {
	return client.Via(func(addr string) (net.Conn, error) {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			_, err = conn.Write(proxyHeader(version, source))
		}
		return conn, err
	})
}

func TestLimitsAndLogSeeThroughABalancer(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{ProxyFrom: loopback, Gate: admit.New(0, 1)})
	srv.play(from(1, "192.0.2.1:1000"))
	srv.play(from(2, "192.0.2.2:1000"))
	srv.play(from(2, "[2001:db8:0:1::1]:1000"))
	srv.play(from(1, "[2001:db8:0:2::1]:1000"))
	srv.play() // from the balancer's own machine
	for _, source := range []string{"192.0.2.1:2000", "[::ffff:192.0.2.2]:2000", "[2001:db8:0:1::beef]:2000"} {
		wantRefused(t, srv.run("whoami", from(2, source)), "too many connections from your address")
	}
	wantIn(t, srv.logged(), "addr=192.0.2.1:1000")
	wantIn(t, srv.logged(), "addr=[2001:db8:0:1::1]:1000")
}

func TestOnlyABalancerIsBelieved(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{ProxyFrom: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}})
	srv.run("whoami", from(1, "198.51.100.7:1000"))
	srv.run("whoami", from(2, "198.51.100.7:1000"))
	got := srv.logged()
	wantIn(t, got, "addr=127.0.0.1:")
	if strings.Contains(got, "198.51.100.7") || strings.Count(got, "not in --proxy-protocol-from") != 1 {
		t.Errorf("want one warning, and not the header's address, in:\n%s", got)
	}
}

func TestABalancerThatSendsNoHeaderIsNamedOnce(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{ProxyFrom: loopback})
	// Its health check says nothing, and waits for the greeting.
	wantIn(t, must(bufio.NewReader(srv.tcp()).ReadString('\n')), "SSH-2.0-")
	srv.run("whoami")
	srv.run("whoami")
	if got := srv.logged(); strings.Count(got, "--proxy-protocol-from sent no PROXY header") != 1 {
		t.Errorf("want one warning in:\n%s", got)
	}
}

func TestHealthChecksStayOutOfTheLog(t *testing.T) {
	t.Parallel()
	local := string(must((&proxyproto.Header{Version: 2, Command: proxyproto.LOCAL}).Format()))
	for _, tt := range []struct {
		balancers  []netip.Prefix
		says, want string
	}{
		{nil, "", ""},
		{loopback, "", ""},
		{loopback, local + "SSH-2.0-check\r\n", ""},
		{loopback, "PROXY UNKNOWN\r\n", ""},
		{loopback, string(proxyHeader(1, "127.0.0.1:1000")), ""},
		{loopback, "PROXY TCP4 nonsense\r\n", "bad PROXY header"},
		{nil, "SSH-2.0-scanner\r\n", "handshake failed"},
	} {
		srv := serve(t, sshapp.Config{ProxyFrom: tt.balancers})
		conn := srv.tcp()
		fmt.Fprint(conn, tt.says)
		_ = conn.(*net.TCPConn).CloseWrite()
		waitClosed(t, conn)
		// The SSH library hangs up before it reports a failure, which a stopping server would not log.
		eventually(t, fmt.Sprintf("%q in the log", tt.want), func() bool { return strings.Contains(srv.logged(), tt.want) })
		if err := srv.shutdown(client.Patience); err != nil {
			t.Fatal(err)
		}
		if got := srv.logged(); tt.want == "" && got != "" {
			t.Errorf("after %q the log has %q", tt.says, got)
		}
	}
}

func TestAFloodOfHandshakesEvictsItsOwn(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{ProxyFrom: loopback, Gate: admit.New(10, 10)})
	slow := srv.dial(from(2, "192.0.2.1:1000")) // the oldest, with no session yet
	for range 100 {
		must(srv.tcp().Write(proxyHeader(2, "192.0.2.66:1000")))
	}
	srv.waitForRefusal(sshapp.RefusedCrowded)
	wantIn(t, slow.Run("whoami").Stdout, "user=")
}
