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
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/need"
)

// A service plays systemd's part for a real binary: it holds the listening
// socket across restarts, and reads the notifications.
type service struct {
	t            *testing.T
	binary, data string
	user         *syscall.Credential // nil for our own

	socket  *net.TCPListener
	notices net.PacketConn
	process *exec.Cmd
	log     strings.Builder
}

func newService(t *testing.T, binary string) *service {
	t.Helper()
	dir := sharedDir(t)
	s := &service{t: t, binary: binary, data: filepath.Join(dir, "data")}
	s.must(os.Mkdir(s.data, 0o700))
	var err error
	s.socket, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	s.must(err)
	s.notices, err = net.ListenPacket("unixgram", filepath.Join(dir, "notify"))
	s.must(err)
	s.must(os.Chmod(s.notices.LocalAddr().String(), 0o666))
	t.Cleanup(func() {
		if s.process != nil {
			_ = s.process.Process.Kill()
			_ = s.process.Wait()
		}
		if t.Failed() {
			t.Logf("the server's log:\n%s", &s.log)
		}
		s.socket.Close()
		s.notices.Close()
	})
	return s
}

// sharedDir is a temporary folder that other users can enter, as t.TempDir is not.
func sharedDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "gridmatch-")
	if err == nil {
		t.Cleanup(func() { os.RemoveAll(dir) })
		err = os.Chmod(dir, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// succeed runs a command to its end, and returns what it printed.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (s *service) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *service) addr() string { return s.socket.Addr().String() }

// command prepares a program that finds the service's data with no flags.
func (s *service) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir = filepath.Dir(s.data)
	cmd.Env = []string{"PATH=" + filepath.Dir(s.binary) + ":" + os.Getenv("PATH"), "STATE_DIRECTORY=" + s.data}
	return cmd
}

// admin runs a gridmatch command on the host.
func (s *service) admin(args ...string) string {
	s.t.Helper()
	return succeed(s.t, s.command(s.binary, args...))
}

// activate arranges for the next connection, or one that is waiting, to start the server.
func (s *service) activate() {
	s.t.Helper()
	file, err := s.socket.File()
	s.must(err)
	defer file.Close()
	cmd := s.command("sh", "-c", `LISTEN_PID=$$ LISTEN_FDS=1 exec "$@"`, "sh",
		need.Program(s.t, "systemd-socket-activate"),
		"--setenv=STATE_DIRECTORY", "--setenv=WATCHDOG_USEC=2000000", fmt.Sprint("--setenv=NOTIFY_SOCKET=", s.notices.LocalAddr()),
		s.binary, "serve")
	cmd.ExtraFiles = []*os.File{file}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	cmd.Stderr = &s.log
	s.must(cmd.Start())
	s.process = cmd
}

// await reads notifications up to the one wanted.
func (s *service) await(want string) {
	s.t.Helper()
	s.must(s.notices.SetReadDeadline(time.Now().Add(client.Patience)))
	for buf := make([]byte, 256); ; {
		n, _, err := s.notices.ReadFrom(buf)
		if err != nil {
			s.t.Fatalf("waiting for %s: %v", want, err)
		}
		if string(buf[:n]) == want {
			return
		}
	}
}

func (s *service) stop() {
	s.t.Helper()
	s.must(s.process.Process.Signal(syscall.SIGTERM))
	s.await("STOPPING=1")
	err := s.process.Wait()
	s.process = nil
	s.must(err)
}

// playGame plays a small board to its end, as the player that opts describe.
func (s *service) playGame(opts ...client.Option) {
	s.t.Helper()
	result := client.Run(s.t, s.addr(), "plain", append(opts, client.Stdin("board aaa/bbb\naa\nba\n"))...)
	if result.Status != 0 || !strings.Contains(result.Stdout, "Game is finished") {
		s.t.Fatalf("the game did not finish: %+v", result)
	}
}
