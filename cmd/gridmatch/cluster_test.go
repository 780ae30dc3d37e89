//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

// twoServers share a PostgreSQL, and each has a data folder of its own.
func twoServers(t *testing.T, flags ...string) (site, [2]*process.Server) {
	s := newSite(t, database.Postgres(t))
	return s, [2]*process.Server{s.serve(flags...), newSite(t, store.Options{Dir: t.TempDir(), URL: s.URL}).serve(flags...)}
}

// balance starts HAProxy with the configuration that we ship, and returns its address.
func balance(t *testing.T, servers [2]*process.Server) string {
	port, err := database.FreePort()
	must(t, err)
	addr, dir := fmt.Sprint("127.0.0.1:", port), t.TempDir()
	drop := "\n    user haproxy\n    group haproxy\n    chroot /var/lib/haproxy"
	kept := drop
	if os.Geteuid() != 0 {
		kept = "" // only root can change user
	}
	write(t, []byte(strings.NewReplacer(
		drop, kept,
		"bind :22", "bind "+addr, "10.0.0.11:23234", servers[0].Addr, "10.0.0.12:23234", servers[1].Addr,
		"maxconn 4000", "maxconn 100", "inter 2s", "inter 50ms\n    timeout check 30s\n    default-server",
	).Replace(string(read(t, "../../packaging/haproxy.cfg")))), dir, "haproxy.cfg")
	haproxy := exec.Command(need.Program(t, "haproxy"), "-db", "-f", filepath.Join(dir, "haproxy.cfg"))
	haproxy.Stderr = t.Output()
	must(t, haproxy.Start())
	t.Cleanup(func() { _ = haproxy.Process.Kill(); _ = haproxy.Wait() })
	rig.Eventually(t, "HAProxy to start", func() bool {
		conn, err := client.TryDial(t, addr)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
	if strings.Contains(string(read(t, fmt.Sprintf("/proc/%d/status", haproxy.Process.Pid))), "\nUid:\t0\t") {
		t.Error("HAProxy still runs as root")
	}
	return addr
}

// from connects from another loopback address.
func from(host byte, name string) []client.Option {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, host)}}
	return append(as(name), client.Via(func(addr string) (net.Conn, error) { return dialer.Dial("tcp", addr) }))
}

func TestTwoServersBehindHAProxy(t *testing.T) {
	t.Parallel()
	s, servers := twoServers(t, "--proxy-protocol-from", "127.0.0.1/32")
	addr := balance(t, servers)
	hosting := func(address string) (server *process.Server) {
		rig.Eventually(t, address+" to be logged", func() bool {
			for _, candidate := range servers {
				if strings.Contains(candidate.Output(), "addr="+address) {
					server = candidate
				}
			}
			return server != nil
		})
		return server
	}
	ada := rig.Join(t, addr, from(7, "ada")...)
	var bob *rig.Player
	for host := byte(10); bob == nil || hosting(fmt.Sprintf("127.0.0.%d:", host-1)) == hosting("127.0.0.7:"); host++ {
		bob = rig.Join(t, addr, from(host, "bob")...)
	}
	bob.Finish()
	ada.Try("top 6x8", "1  bob")
	ada.Finish()
	ada.Move()
	contains(t, client.Run(t, addr, "who", from(8, "boss")...).Stdout, "ada", "bob")

	hosting("127.0.0.7:").Crash()
	ada.Wait()
	rig.Eventually(t, "PostgreSQL to miss the server", func() bool { return !strings.Contains(s.host("who"), "ada") })
	// HAProxy drops a connection that is trying the dead server just as it gives that server up.
	var conn *client.Conn
	rig.Eventually(t, "the other server to answer", func() bool {
		conn, _ = client.TryDial(t, addr, from(7, "ada")...)
		return conn != nil
	})
	back := rig.JoinOn(t, conn)
	if back.Want("Resumed game " + ada.Game); back.Board != ada.Board {
		t.Errorf("got %s, want the last board seen, %s", back.Board, ada.Board)
	}
	back.Try("u", "\n1. Enter")
	contains(t, s.host("verify"), "No faults")

	for _, server := range servers {
		if log := server.Output(); strings.Contains(log, "addr=127.0.0.1:") || strings.Contains(log, database.Password) {
			t.Errorf("the log has the balancer's own connections, or the password:\n%s", log)
		}
	}
}

func TestAPausedServerCannotWriteWhenItWakes(t *testing.T) {
	t.Parallel()
	s, servers := twoServers(t)
	stale := rig.Join(t, servers[0].Addr, as("ada")...)
	stale.Do("board abababab/abababab/abababab")
	stale.Do("ca")
	game := stale.Game
	must(t, servers[0].Signal(syscall.SIGSTOP))
	must(t, unix.Waitid(unix.P_PID, servers[0].Pid, new(unix.Siginfo), unix.WSTOPPED|unix.WNOWAIT, nil))
	stale.Send("ca\n")

	fresh := rig.Join(t, servers[1].Addr, as("ada")...)
	// The pause may have caught it in a transaction, which PostgreSQL soon ends.
	rig.Eventually(t, "the takeover", func() bool { return strings.Contains(fresh.Do("resume "+game), "at move 2") })
	fresh.Do("u")
	log := s.host("log", game)
	must(t, servers[0].Signal(syscall.SIGCONT))
	stale.Expect("taken over by another connection")
	if after := s.host("log", game); after != log {
		t.Errorf("the log went from\n%s to\n%s", log, after)
	}
	fresh.Try("redo", "cleared 3 of 24")
}

func TestAServerWithAnotherHostKeySaysSo(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.Postgres(t))
	s.serve()
	other := site{store.Options{Dir: t.TempDir()}, t}
	other.serve().Crash()
	other.URL = s.URL
	result := process.Run(t, other.flags("serve", "--listen", "127.0.0.1:0")...)
	contains(t, result.Stderr, "differs from the one that players know", "from another of these servers")
}
