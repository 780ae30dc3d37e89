package database

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/need"
)

// BehindPgBouncer returns the options of the same database, reached through a
// PgBouncer that has its default settings, and so pools by session.
func BehindPgBouncer(t testing.TB, o store.Options) store.Options {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	program := need.Program(t, "pgbouncer")
	address, err := url.Parse(o.URL)
	check(err)
	port, err := FreePort()
	check(err)
	dir, err := os.MkdirTemp("", "gridmatch-pgbouncer-")
	check(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	check(giveToServer(dir))
	settings := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%s user=gridmatch\n"+
		"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nauth_type = any\nunix_socket_dir =\n", address.Port(), port)
	check(os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(settings), 0o644))

	cmd := exec.Command(program, "pgbouncer.ini")
	cmd.Dir, cmd.SysProcAttr = dir, asServer()
	check(cmd.Start())
	t.Cleanup(func() {
		// Either fails only if it has gone already.
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	address.Host = fmt.Sprint("127.0.0.1:", port)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("tcp", address.Host)
		if err == nil || time.Now().After(deadline) {
			check(err)
			conn.Close()
			o.URL = address.String()
			return o
		}
	}
}
