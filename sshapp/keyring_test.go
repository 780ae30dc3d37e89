package sshapp_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/companion"
	"example.org/gridmatch/sshapp"
)

// serveFolder serves a real folder of keys, which the test may go on to change.
func serveFolder(t *testing.T) (srv *server, dir string, key ssh.Signer) {
	dir = t.TempDir()
	key = must(hostkeys.Create(dir)).Current
	keys := must(hostkeys.Follow(dir, func(err error) { t.Error(err) }))
	return serve(t, sshapp.Config{HostKeys: keys}), dir, key
}

func TestOpenSSHWithEachTypeOfHostKey(t *testing.T) {
	t.Parallel()
	srv, dir, key := serveFolder(t)
	companions := must(companion.Of(key))
	type user struct {
		home
		options []string
	}
	users := map[string]user{}
	for name, tt := range map[string]struct {
		knows      ssh.Signer
		algorithms string
	}{
		"knows ed25519": {key, ""},
		"knows ECDSA":   {companions[0], ""},
		"only ECDSA":    {companions[0], "ecdsa-sha2-nistp256"},
		"only RSA":      {companions[1], "rsa-sha2-512"},
	} {
		u := user{home: newHome(t)}
		if tt.algorithms != "" {
			u.options = []string{"-o", "HostKeyAlgorithms=" + tt.algorithms}
		}
		u.trust(srv, tt.knows)
		users[name] = u
	}
	// Keys are read afresh after each change, as they are after a restart.
	for stage, change := range []func(string) (hostkeys.Set, error){hostkeys.Load, hostkeys.Rotate, hostkeys.Retire} {
		must(change(dir))
		for name, u := range users {
			if got := u.whoami(srv, "ada", u.options...); got != "user=ada key= admin=false\n" {
				t.Errorf("%s, at stage %d: ssh printed %q", name, stage, got)
			}
		}
	}
}

func TestOpenSSHLearnsTheOtherTypes(t *testing.T) {
	t.Parallel()
	srv, _, key := serveFolder(t)
	h := newHome(t)
	h.trust(srv, key)
	eventually(t, "ssh to store the RSA key", func() bool {
		h.whoami(srv, "ada")
		return strings.Contains(string(must(os.ReadFile(h.path("known_hosts")))), "ssh-rsa")
	})
	if got := h.whoami(srv, "ada", "-o", "HostKeyAlgorithms=ecdsa-sha2-nistp256"); got != "user=ada key= admin=false\n" {
		t.Errorf("ssh printed %q", got)
	}
}

// Go's own client is one that prefers ECDSA and RSA to the key that it knows.
func TestALibraryGetsTheKeyThatItKnows(t *testing.T) {
	t.Parallel()
	srv, _, key := serveFolder(t)
	companions := must(companion.Of(key))
	for _, tt := range []struct {
		algorithms []string
		want       ssh.Signer
	}{
		{nil, key},
		{[]string{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoECDSA256, ssh.KeyAlgoED25519}, key},
		{[]string{ssh.KeyAlgoECDSA256}, companions[0]},
		{[]string{ssh.KeyAlgoRSASHA256}, companions[1]},
		{[]string{ssh.KeyAlgoRSA}, nil},
	} {
		check := ssh.InsecureIgnoreHostKey()
		if tt.want != nil {
			check = ssh.FixedHostKey(tt.want.PublicKey())
		}
		conn, err := ssh.Dial("tcp", srv.addr, &ssh.ClientConfig{User: "guest", HostKeyAlgorithms: tt.algorithms, HostKeyCallback: check})
		if err == nil {
			conn.Close()
		}
		if (err == nil) != (tt.want != nil) {
			t.Errorf("with %v: %v", tt.algorithms, err)
		}
	}
}

func TestAClientMayWaitForTheServersAlgorithms(t *testing.T) {
	t.Parallel()
	srv, _, _ := serveFolder(t)
	conn := srv.tcp()
	fmt.Fprint(conn, "SSH-2.0-shy\r\n")
	var heard string
	for buffer := make([]byte, 4096); !strings.Contains(heard, ssh.KeyAlgoED25519); {
		heard += string(buffer[:must(conn.Read(buffer))])
	}
	if strings.Count(heard, "SSH-2.0-") != 1 || strings.Contains(heard, ssh.KeyAlgoECDSA256) {
		t.Errorf("the server sent %q", heard)
	}
}

// The manual warns of this. If the test fails, OpenSSH no longer needs the warning.
func TestOpenSSHDoesNotLearnAKeyForAHostWithTwoNames(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	keys := hostkeys.Set{Current: h.newKey(), Next: h.newKey()}
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return keys }})
	host, port, _ := net.SplitHostPort(srv.addr)
	known := "[" + host + "]:" + port + " " + authorized(keys.Current) + "play.example.org " + authorized(keys.Current)
	writeFile(t, h.path("known_hosts"), known)
	h.whoami(srv, "ada")
	if got := string(must(os.ReadFile(h.path("known_hosts")))); got != known {
		t.Errorf("known_hosts became:\n%s", got)
	}
}
