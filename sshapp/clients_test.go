package sshapp_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/sshapp"
)

// A home is an account that has no keys, agent or settings until it is given some.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T) home { return home{t, t.TempDir()} }

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

// run runs a program, which must succeed, and returns all that it printed.
func (h home) run(stdin, program string, args ...string) string {
	h.t.Helper()
	output, err := h.try(stdin, program, args...)
	if err != nil {
		h.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}

func (h home) try(stdin, program string, args ...string) (string, error) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), client.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, need.Program(h.t, program), args...)
	cmd.Env, cmd.Stdin = []string{"HOME=" + h.dir, "TERM=xterm"}, strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// newKey writes a private key file called id.
func (h home) newKey() ssh.Signer {
	_, private, _ := ed25519.GenerateKey(nil)
	writeFile(h.t, h.path("id"), string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, "")))))
	return must(ssh.NewSignerFromKey(private))
}

func (h home) trust(srv *server, key ssh.Signer) {
	host, port, _ := net.SplitHostPort(srv.addr)
	writeFile(h.t, h.path("known_hosts"), "["+host+"]:"+port+" "+authorized(key))
}

// whoami asks through OpenSSH, which stops at any host key that it does not know.
func (h home) whoami(srv *server, user string, options ...string) string {
	h.t.Helper()
	return h.run("", "ssh", h.whoamiArgs(srv, user, options)...)
}

func (h home) whoamiArgs(srv *server, user string, options []string) []string {
	host, port, _ := net.SplitHostPort(srv.addr)
	args := []string{
		"-F", "none", "-p", port, "-o", "IdentityFile=none", "-o", "StrictHostKeyChecking=yes",
		"-o", "UserKnownHostsFile=" + h.path("known_hosts"), "-o", "UpdateHostKeys=yes",
	}
	return append(append(args, options...), user+"@"+host, "whoami")
}

func TestRealClientsGetInWithNoPrompt(t *testing.T) {
	t.Parallel()
	hostKey := client.NewKey(t)
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return hostkeys.Set{Current: hostKey} }})
	host, port, _ := net.SplitHostPort(srv.addr)
	const guest = "user=ada key= admin=false\n"

	t.Run("OpenSSH", func(t *testing.T) {
		h := newHome(t)
		h.trust(srv, hostKey)
		key := h.newKey()
		for _, tt := range []struct{ got, want string }{
			{h.whoami(srv, "ada"), guest},
			{h.whoami(srv, "ada", "-i", h.path("id")), "user=ada key=" + fingerprint(key) + " admin=false\n"},
			{h.whoami(srv, "guest", "-o", "BatchMode=yes"), "user=guest key= admin=false\n"},
			{h.whoami(srv, "guest", "-i", h.path("id")), "user=guest key= admin=false\n"},
		} {
			if tt.got != tt.want {
				t.Errorf("got %q, want %q", tt.got, tt.want)
			}
		}
	})
	t.Run("plink", func(t *testing.T) {
		h := newHome(t)
		key := h.newKey()
		h.run("", "puttygen", h.path("id"), "-o", h.path("id.ppk"))
		args := []string{"-batch", "-P", port, "-hostkey", fingerprint(hostKey), "ada@" + host}
		wantIn(t, h.run("", "plink", append(args, "whoami")...), guest)
		wantIn(t, h.run("", "plink", append(args, "-i", h.path("id.ppk"), "whoami")...), fingerprint(key))
		wantIn(t, h.run("abq", "plink", append(args, "-t")...), "pressed [a b]")
	})
	t.Run("dbclient", func(t *testing.T) {
		h := newHome(t)
		key := h.newKey()
		h.run("", "dropbearconvert", "openssh", "dropbear", h.path("id"), h.path("id.db"))
		args := []string{"-y", "-y", "-p", port, "ada@" + host, "whoami"}
		wantIn(t, h.run("", "dbclient", args...), guest)
		wantIn(t, h.run("", "dbclient", append([]string{"-i", h.path("id.db")}, args...)...), fingerprint(key))
	})
}

func TestOpenSSHWithOnlyAnAdminsPublicKey(t *testing.T) {
	t.Parallel()
	h, admin, hostKey := newHome(t), client.NewKey(t), client.NewKey(t)
	srv := serve(t, sshapp.Config{
		AdminKeys: writeFile(t, h.path("admin.pub"), authorized(admin)),
		HostKeys:  func() hostkeys.Set { return hostkeys.Set{Current: hostKey} },
	})
	h.trust(srv, hostKey)
	got := h.whoami(srv, "ada", "-v", "-i", h.path("admin.pub"))
	wantIn(t, got, "Server accepts key")
	wantIn(t, got, "key= admin=false")

	own := h.newKey()
	wantIn(t, h.whoami(srv, "ada", "-i", h.path("admin.pub"), "-i", h.path("id")), fingerprint(own)+" admin=false")
}

func TestOpenSSHFollowsARotationWithNoWarning(t *testing.T) {
	t.Parallel()
	rsaKey := must(ssh.NewSignerFromKey(must(rsa.GenerateKey(rand.Reader, 2048))))
	sequence := []ssh.Signer{client.NewKey(t), client.NewKey(t), rsaKey, client.NewKey(t)}
	var keys atomic.Pointer[hostkeys.Set]
	keys.Store(&hostkeys.Set{Current: sequence[0]})
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return *keys.Load() }})
	h := newHome(t)
	h.trust(srv, sequence[0])

	for i, next := range sequence[1:] {
		for _, stage := range []hostkeys.Set{{Current: sequence[i], Next: next}, {Current: next}} {
			keys.Store(&stage)
			if got := h.whoami(srv, "ada"); got != "user=ada key= admin=false\n" {
				t.Fatalf("rotation %d: ssh printed %q", i, got)
			}
		}
		known := string(must(os.ReadFile(h.path("known_hosts"))))
		if strings.Count(known, "\n") != 1 || !strings.HasSuffix(known, authorized(next)) {
			t.Errorf("after rotation %d, known_hosts has:\n%s", i, known)
		}
	}
}

func TestOnlyOurOwnKeysAreProved(t *testing.T) {
	t.Parallel()
	hostKey := client.NewKey(t)
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return hostkeys.Set{Current: hostKey} }})
	wire := func(key ssh.Signer) string {
		return string(ssh.Marshal(struct{ Key []byte }{key.PublicKey().Marshal()}))
	}
	for payload, want := range map[string]bool{
		wire(hostKey):                      true,
		wire(client.NewKey(t)):             false,
		strings.Repeat(wire(hostKey), 100): false,
		"\xff":                             false,
	} {
		if ok, _, err := srv.dial().SSH.SendRequest("hostkeys-prove-00@openssh.com", true, []byte(payload)); ok != want || err != nil {
			t.Errorf("%.20q: got %t, %v", payload, ok, err)
		}
	}
}
