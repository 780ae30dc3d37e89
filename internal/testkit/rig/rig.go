// Package rig runs the whole game behind a real SSH server inside a test, with
// a clock and a dealer that the test controls.
package rig

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/hubtest"
	"example.org/gridmatch/sshapp"
)

// A Server is a running game server. The end of the test stops it.
type Server struct {
	*hubtest.Process
	Addr string
	// Admin signs a client in as an admin, whose login name is "boss".
	Admin []client.Option
	// Stop shuts the server down, as SIGTERM does.
	Stop func()
}

// Start serves a store, with the clock and the boards of hubtest.Start.
func Start(t testing.TB, o store.Options, tweaks ...func(*sshapp.Config)) *Server {
	t.Helper()
	return start(t, o, 0, tweaks)
}

// StartWithPars is Start for a test that reads pars in line mode, which then
// waits for each, however busy the machine is.
func StartWithPars(t testing.TB, o store.Options) *Server {
	t.Helper()
	return start(t, o, client.Patience, nil)
}

func start(t testing.TB, o store.Options, parWait time.Duration, tweaks []func(*sshapp.Config)) *Server {
	t.Helper()
	s := &Server{Process: hubtest.Start(t, o, func(c *app.Config) { c.ParWait = parWait })}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	adminKey, keys := client.NewKey(t), hostkeys.Set{Current: client.NewKey(t)}
	s.Admin = []client.Option{client.User("boss"), client.Key(adminKey)}
	config := sshapp.Config{
		HostKeys: func() hostkeys.Set { return keys }, AdminKeys: filepath.Join(t.TempDir(), "admins"), Log: s.Hub.Config.Log,
		Gate:             admit.New(1000, 200),
		HandshakeTimeout: time.Hour, // which also closes a connection that a long test leaves idle
		Handle: func(ctx context.Context, session sshapp.Session) int {
			caller := account.Caller{Login: session.User, Key: rules.Fingerprint(session.Key), Admin: session.Admin, Log: session.Log, Newcomers: session.Newcomers, Memory: session.Memory}
			return command.Remote(ctx, s.Hub, session.Console, caller, session.Args)
		},
	}
	check(os.WriteFile(config.AdminKeys, ssh.MarshalAuthorizedKey(adminKey.PublicKey()), 0o600))
	for _, tweak := range tweaks {
		tweak(&config)
	}
	server, err := sshapp.New(config)
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	s.Addr = listener.Addr().String()
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	s.Stop = sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), client.Patience)
		defer cancel()
		if err := cmp.Or(server.Shutdown(ctx), <-served); err != nil {
			t.Error(err)
		}
		s.Close()
	})
	t.Cleanup(s.Stop)
	return s
}
