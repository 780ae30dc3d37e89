package database

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.org/gridmatch/internal/testkit/need"
)

// Password is in every URL, so that tests can look for it where it must not be.
const Password = "pg-secret-word"

// A Cluster is a PostgreSQL server on loopback.
type Cluster struct {
	bin, dir string
	port     int
	settings []string
	server   *exec.Cmd
}

// NewCluster starts a PostgreSQL for one test alone, with settings such as "fsync=off".
func NewCluster(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	c, err := newCluster(need.Program(t, "initdb"), settings...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.remove)
	return c
}

func newCluster(initdb string, settings ...string) (c *Cluster, err error) {
	c = &Cluster{settings: settings}
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		return nil, err
	}
	// Not a test's own folder, which another user could not reach.
	if c.dir, err = os.MkdirTemp("", "gridmatch-pg-"); err != nil {
		return nil, err
	}
	c.bin = filepath.Dir(initdb)
	if err = giveToServer(c.dir); err == nil {
		c.port, err = FreePort()
	}
	if err == nil {
		if out, failed := c.command("initdb", "--no-sync", "--auth=trust", "--username=gridmatch", "--encoding=UTF8", "--locale=C", "data").CombinedOutput(); failed != nil {
			err = fmt.Errorf("initdb: %w\n%s", failed, out)
		}
	}
	if err == nil {
		err = c.start()
	}
	if err != nil {
		c.remove()
		return nil, err
	}
	return c, nil
}

// FreePort returns a loopback port that was free a moment ago.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (c *Cluster) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.bin, name), args...)
	cmd.Dir, cmd.SysProcAttr = c.dir, asServer()
	return cmd
}

func (c *Cluster) start() error {
	args := []string{"-D", "data", "-p", fmt.Sprint(c.port), "-h", "127.0.0.1", "-k", "", "-c", "max_connections=400"}
	for _, setting := range c.settings {
		args = append(args, "-c", setting)
	}
	c.server = c.command("postgres", args...)
	if err := c.server.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if err := c.exec(`SELECT 1`); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (c *Cluster) url(database string) string {
	return fmt.Sprintf("postgres://gridmatch:%s@127.0.0.1:%d/%s?sslmode=disable", Password, c.port, database)
}

func (c *Cluster) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// Create makes an empty database, and returns its URL.
func (c *Cluster) Create(t testing.TB, name string) string {
	t.Helper()
	if err := c.copy(bareTemplate, name); err != nil {
		t.Fatal(err)
	}
	return c.url(name)
}

// copy makes a database from another by copying its files, which is the quicker way.
func (c *Cluster) copy(template, name string) error {
	statement := `CREATE DATABASE ` + pgx.Identifier{name}.Sanitize() + ` TEMPLATE ` + template
	version, err := os.ReadFile(filepath.Join(c.dir, "data", "PG_VERSION"))
	if err != nil {
		return err
	}
	if string(version) != "14\n" { // which has no other way, and no word for it
		statement += ` STRATEGY FILE_COPY`
	}
	return c.exec(statement)
}

// Start starts a stopped server again, on the same port.
func (c *Cluster) Start(t testing.TB) {
	t.Helper()
	if err := c.start(); err != nil {
		t.Fatal(err)
	}
}

// Stop shuts the server down without waiting for its clients.
func (c *Cluster) Stop() {
	if c.server != nil && c.server.Process != nil {
		// Either fails only if the server has gone already.
		_ = c.server.Process.Signal(os.Interrupt)
		_ = c.server.Wait()
	}
	c.server = nil
}

func (c *Cluster) remove() {
	c.Stop()
	os.RemoveAll(c.dir)
}
