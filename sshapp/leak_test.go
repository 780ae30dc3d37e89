package sshapp_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"charm.land/log/v2"
	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

var connections = flag.Int("connections", 200, "how many connections TestNoLeaks makes")

// A victim is a running session, with every way there is to end it.
type victim struct {
	tcp     *net.TCPConn
	session *ssh.Session
	keys    io.WriteCloser
	output  io.Reader
}

// endings each cut a session short. The connection is closed afterwards.
var endings = []func(v victim){
	func(victim) {},
	func(v victim) { _ = v.tcp.SetLinger(0) },
	func(v victim) { _ = v.tcp.CloseWrite(); v.drain() },
	func(v victim) { fmt.Fprint(v.tcp, strings.Repeat("not SSH ", 8)); v.drain() },
	func(v victim) { v.session.Close(); v.drain() },
	func(v victim) { v.keys.Close(); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, client.CtrlC+strings.Repeat("keys after quit", 100)); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, "\x1b]52;half a sequence") },
	func(v victim) { fmt.Fprint(v.keys, "U"+client.CtrlC); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, "N"); _ = v.session.WindowChange(500, 500) },
}

func (v victim) drain() { _, _ = io.Copy(io.Discard, v.output) }

// abuse makes connection number n, and ends it in the nth way. It does without
// the test client, which holds on to connections until the test ends.
func abuse(addr string, n int) error {
	tcp, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer tcp.Close()
	_ = tcp.SetDeadline(time.Now().Add(client.Patience))
	stage, n := n%(len(endings)+3)-3, n/(len(endings)+3)
	if stage < -1 {
		_, err := io.WriteString(tcp, []string{"", "SSH-2.0-gone\r\n"}[stage+3])
		return err
	}
	conn, channels, requests, err := ssh.NewClientConn(tcp, addr, &ssh.ClientConfig{User: "guest", HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	if err != nil {
		return err
	}
	session, err := ssh.NewClient(conn, channels, requests).NewSession()
	if err != nil || stage == -1 {
		return err
	}
	v := victim{tcp.(*net.TCPConn), session, must(session.StdinPipe()), must(session.StdoutPipe())}
	if err := errors.Join(session.RequestPty("linux", 24, 80, nil), session.Start([]string{"", "lines"}[n%2])); err != nil {
		return err
	}
	if _, err := v.output.Read(make([]byte, 1)); err != nil {
		return err
	}
	endings[stage](v)
	return nil
}

type usage struct{ goroutines, descriptors, heapKiB int }

func measure() usage {
	runtime.GC()
	runtime.GC() // pools take two
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, _ := os.ReadDir("/dev/fd") // none on Windows
	return usage{runtime.NumGoroutine(), len(open), int(memory.HeapAlloc >> 10)}
}

// It is not parallel, as it measures the whole process.
func TestNoLeaks(t *testing.T) {
	srv := serve(t, sshapp.Config{IdleTimeout: time.Hour, MaxPerAddress: 200, Log: log.New(io.Discard)})
	round := func(count int) {
		var clients sync.WaitGroup
		for first := range 8 {
			clients.Go(func() {
				for n := first; n < count; n += 8 {
					if err := abuse(srv.addr, n); err != nil {
						t.Errorf("connection %d: %v", n, err)
					}
				}
			})
		}
		clients.Wait()
	}
	srv.run("whoami") // so that the server's own goroutines have started
	cold := measure()
	settle := func(heapKiB int) (now usage) {
		defer func() { t.Logf("%+v", now) }()
		eventually(t, "usage to return to the baseline", func() bool {
			now = measure()
			return srv.Sessions() == 0 && now.goroutines <= cold.goroutines && now.descriptors <= cold.descriptors && now.heapKiB <= heapKiB
		})
		return now
	}
	round(52) // fills the libraries' tables
	warm := settle(cold.heapKiB + 4096)
	round(*connections)
	settle(warm.heapKiB + 256)
}
