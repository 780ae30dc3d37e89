package sshapp_test

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

func fingerprint(key ssh.Signer) string { return ssh.FingerprintSHA256(key.PublicKey()) }

func authorized(key ssh.Signer) string { return string(ssh.MarshalAuthorizedKey(key.PublicKey())) }

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func serveWithAdmin(t *testing.T, admin ssh.Signer) *server {
	t.Helper()
	return serve(t, sshapp.Config{AdminKeys: writeFile(t, filepath.Join(t.TempDir(), "admins"), authorized(admin))})
}

func TestWhoIsConnecting(t *testing.T) {
	t.Parallel()
	admin, other := client.NewKey(t), client.NewKey(t)
	srv := serveWithAdmin(t, admin)
	certify := func(holder, authority ssh.Signer) ssh.Signer {
		cert := &ssh.Certificate{Key: holder.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"admin"}}
		if err := cert.SignCert(rand.Reader, authority); err != nil {
			t.Fatal(err)
		}
		return must(ssh.NewCertSigner(cert, holder))
	}
	for name, tt := range map[string]struct {
		user string
		keys []ssh.Signer
		want string
	}{
		"no key":                      {"admin", nil, "user=admin key= admin=false"},
		"a key":                       {"ada", []ssh.Signer{other}, fingerprint(other) + " admin=false"},
		"an admin":                    {"ada", []ssh.Signer{admin}, fingerprint(admin) + " admin=true"},
		"the first key wins":          {"ada", []ssh.Signer{other, admin}, fingerprint(other) + " admin=false"},
		"guest, with a key":           {"guest", []ssh.Signer{admin}, "key= admin=false"},
		"a certificate by an admin":   {"ada", []ssh.Signer{certify(other, admin)}, fingerprint(other) + " admin=false"},
		"a certificate for an admin":  {"ada", []ssh.Signer{certify(admin, other)}, fingerprint(admin) + " admin=true"},
		"a key offered, never proved": {"ada", []ssh.Signer{publicOnly{admin}}, "key= admin=false"},
	} {
		if got := srv.run("whoami", client.User(tt.user), client.Key(tt.keys...)).Stdout; !strings.Contains(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

// publicOnly offers a key that it cannot sign with.
type publicOnly struct{ ssh.Signer }

func (publicOnly) Sign(io.Reader, []byte) (*ssh.Signature, error) {
	return nil, errors.New("no private key")
}

func TestAdminsAreReadAtEachConnection(t *testing.T) {
	t.Parallel()
	key, path := client.NewKey(t), filepath.Join(t.TempDir(), "admins")
	srv := serve(t, sshapp.Config{AdminKeys: path})
	wantIn(t, srv.run("whoami", client.Key(key)).Stdout, "admin=false")
	for _, tt := range []struct{ file, want string }{
		{"# staff\n\nssh-ed25519 damaged\n" + authorized(key), "admin=true"},
		{"# " + authorized(key), "admin=false"},
		{"\ufeffrestrict,pty " + strings.TrimSpace(authorized(key)) + " ada@lab\r\n", "admin=true"},
		{`from="10.0.0.1" ` + authorized(key), "admin=false"},
		{"cert-authority " + authorized(key), "admin=false"},
	} {
		writeFile(t, path, tt.file)
		if got := srv.run("whoami", client.Key(key)).Stdout; !strings.Contains(got, tt.want) {
			t.Errorf("with %q: got %q", tt.file, got)
		}
	}
	wantIn(t, srv.logged(), "not a public key file="+path+" line=3")
	wantIn(t, srv.logged(), "cannot enforce")
}

func TestOnlyTheGameIsOffered(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	conn := srv.dial().SSH
	if _, err := conn.Dial("tcp", srv.addr); err == nil {
		t.Error("local forwarding is allowed")
	}
	if _, err := conn.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("remote forwarding is allowed")
	}
	session := must(conn.NewSession())
	for request, payload := range map[string][]byte{
		"subsystem":                  ssh.Marshal(struct{ Name string }{"sftp"}),
		"auth-agent-req@openssh.com": nil,
		"x11-req":                    nil,
		"exec":                       {0xff}, // malformed, and not to be taken for a shell
	} {
		if must(session.SendRequest(request, true, payload)) {
			t.Errorf("%s is allowed", request)
		}
	}
}

func TestNoSHA1(t *testing.T) {
	t.Parallel()
	key := must(ssh.NewSignerFromKey(must(rsa.GenerateKey(rand.Reader, 2048))))
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return hostkeys.Set{Current: key} }})
	sha1Key := must(ssh.NewSignerWithAlgorithms(key.(ssh.AlgorithmSigner), []string{ssh.KeyAlgoRSA}))
	connect := func(change func(*ssh.ClientConfig)) (ssh.NegotiatedAlgorithms, error) {
		config := &ssh.ClientConfig{User: "ada", Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyCallback: ssh.FixedHostKey(key.PublicKey())}
		change(config)
		conn, err := ssh.Dial("tcp", srv.addr, config)
		if err != nil {
			return ssh.NegotiatedAlgorithms{}, err
		}
		defer conn.Close()
		return conn.Conn.(ssh.AlgorithmsConnMetadata).Algorithms(), nil
	}
	if agreed := must(connect(func(*ssh.ClientConfig) {})); agreed.KeyExchange != ssh.KeyExchangeMLKEM768X25519 {
		t.Errorf("the key exchange is %s", agreed.KeyExchange)
	}
	for name, change := range map[string]func(*ssh.ClientConfig){
		"key exchange": func(c *ssh.ClientConfig) { c.KeyExchanges = ssh.InsecureAlgorithms().KeyExchanges },
		"host key":     func(c *ssh.ClientConfig) { c.HostKeyAlgorithms = []string{ssh.KeyAlgoRSA} },
		"user key":     func(c *ssh.ClientConfig) { c.Auth = []ssh.AuthMethod{ssh.PublicKeys(sha1Key)} },
		"MAC": func(c *ssh.ClientConfig) {
			c.Ciphers, c.MACs = []string{ssh.CipherAES128CTR}, []string{ssh.HMACSHA1, ssh.InsecureHMACSHA196}
		},
	} {
		if _, err := connect(change); err == nil {
			t.Errorf("a SHA-1 %s is accepted", name)
		}
	}
}

func TestClientTextIsEscapedInTheLog(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	hostile := "eve\x1b]0;owned\a\u009b2J\r\nINFO forged\u202e"
	srv.run("whoami", client.User(hostile+strings.Repeat("a", 10_000)), client.Term(hostile))
	got := srv.logged()
	wantIn(t, got, "eve")
	if strings.ContainsAny(got, "\x1b\a\u009b\r\u202e") || strings.Contains(got, "\nINFO forged") || len(got) > 1000 {
		t.Errorf("the log has %q", got)
	}
}

func TestNewRefusesABadConfig(t *testing.T) {
	t.Parallel()
	keys := func() hostkeys.Set { return hostkeys.Set{Current: client.NewKey(t)} }
	for want, config := range map[string]sshapp.Config{
		"no handler":  {HostKeys: keys},
		"no host key": {Handle: app, HostKeys: func() hostkeys.Set { return hostkeys.Set{} }},
		"negative":    {Handle: app, HostKeys: keys, IdleTimeout: -1},
	} {
		if _, err := sshapp.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnAdminsSessionsEndWhenTheirKeyIsRemoved(t *testing.T) {
	t.Parallel()
	key, file := client.NewKey(t), filepath.Join(t.TempDir(), "admins")
	if err := os.WriteFile(file, ssh.MarshalAuthorizedKey(key.PublicKey()), 0o600); err != nil {
		t.Fatal(err)
	}
	conn := serve(t, sshapp.Config{AdminKeys: file}).dial(client.Key(key))
	screen := conn.Shell()
	screen.WaitFor("keys:")
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	wantRestored(t, screen, 0, "no longer an admin's")
	wantIn(t, conn.Run("whoami").Stdout, "admin=false")
}
