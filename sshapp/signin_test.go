package sshapp_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

// signIn asks whoami with these methods and no others.
func (s *server) signIn(methods ...ssh.AuthMethod) (string, error) {
	conn, err := ssh.Dial("tcp", s.addr, &ssh.ClientConfig{User: "ada", Auth: methods, HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	if err != nil {
		return "", err
	}
	defer conn.Close()
	output, err := must(conn.NewSession()).Output("whoami")
	return string(output), err
}

func (s *server) waitForLog(text string) {
	s.t.Helper()
	eventually(s.t, text+" in the log", func() bool { return strings.Contains(s.logged(), text) })
}

func TestBatchModeWithNoKeyIsToldOfGuest(t *testing.T) {
	t.Parallel()
	h, hostKey := newHome(t), client.NewKey(t)
	srv := serve(t, sshapp.Config{HostKeys: func() hostkeys.Set { return hostkeys.Set{Current: hostKey} }})
	h.trust(srv, hostKey)
	h.newKey()
	batch := func(user string, options ...string) string {
		output, _ := h.try("", "ssh", h.whoamiArgs(srv, user, append(options, "-o", "BatchMode=yes"))...)
		return output
	}
	wantIn(t, batch("ada"), "Permission denied")
	srv.waitForLog("handshake failed")
	if got := batch("bob", "-i", h.path("id")); !strings.HasPrefix(got, "user=bob") {
		t.Errorf("someone else's script got %q", got)
	}
	wantIn(t, batch("ada"), "ssh guest@HOST")
}

func TestAnyPasswordMakesAGuest(t *testing.T) {
	t.Parallel()
	admin := client.NewKey(t)
	srv := serveWithAdmin(t, admin)
	password := ssh.Password("hunter2")
	for _, methods := range [][]ssh.AuthMethod{{password}, {ssh.Password("")}, {ssh.PublicKeys(publicOnly{admin}), password}} {
		got, err := srv.signIn(methods...)
		if got != "user=ada key= admin=false\n" {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if strings.Contains(srv.logged(), "hunter2") {
		t.Error("the password is in the log")
	}
}

// A securityKey signs as a FIDO token does, by OpenSSH's PROTOCOL.u2f.
type securityKey struct {
	private ed25519.PrivateKey
	touched bool
}

func (k securityKey) PublicKey() ssh.PublicKey {
	return must(ssh.ParsePublicKey(ssh.Marshal(struct {
		Type        string
		Key         []byte
		Application string
	}{ssh.KeyAlgoSKED25519, k.private.Public().(ed25519.PublicKey), "ssh:"})))
}

func (k securityKey) Sign(_ io.Reader, data []byte) (*ssh.Signature, error) {
	flagsAndCounter := []byte{0, 0, 0, 0, 1}
	if k.touched {
		flagsAndCounter[0] = 1
	}
	application, message := sha256.Sum256([]byte("ssh:")), sha256.Sum256(data)
	signed := append(append(application[:], flagsAndCounter...), message[:]...)
	return &ssh.Signature{Format: ssh.KeyAlgoSKED25519, Blob: ed25519.Sign(k.private, signed), Rest: flagsAndCounter}, nil
}

func TestSecurityKeys(t *testing.T) {
	t.Parallel()
	_, private, _ := ed25519.GenerateKey(nil)
	untouched, touched := securityKey{private, false}, securityKey{private, true}
	path := filepath.Join(t.TempDir(), "admins")
	srv := serve(t, sshapp.Config{AdminKeys: path})
	for _, tt := range []struct {
		admins string
		key    securityKey
		want   string
	}{
		{"", untouched, fingerprint(touched) + " admin=false"},
		{"", touched, fingerprint(touched) + " admin=false"},
		{"no-touch-required " + authorized(touched), untouched, "admin=true"},
		{authorized(touched), touched, "admin=true"},
	} {
		writeFile(t, path, tt.admins)
		got, _ := srv.signIn(ssh.PublicKeys(tt.key))
		wantIn(t, got, tt.want)
	}

	if got, err := srv.signIn(ssh.PublicKeys(untouched)); err == nil {
		t.Errorf("an admin's key that needs a touch got in without one: %q", got)
	}
	srv.waitForLog("with no-touch-required")
}

func TestNothingButTheAdminsFileWaivesATouch(t *testing.T) {
	t.Parallel()
	_, admins, _ := ed25519.GenerateKey(nil)
	_, others, _ := ed25519.GenerateKey(nil)
	untouched := securityKey{admins, false}
	srv := serveWithAdmin(t, untouched)
	cert := &ssh.Certificate{Key: untouched.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"ada"}}
	cert.Extensions = map[string]string{"no-touch-required": ""}
	if err := cert.SignCert(rand.Reader, client.NewKey(t)); err != nil {
		t.Fatal(err)
	}
	offerAnother := ssh.PublicKeys(publicOnly{securityKey{others, false}})
	tries := []ssh.AuthMethod{offerAnother, ssh.PublicKeys(untouched)}
	for name, config := range map[string]*ssh.ClientConfig{
		"a certificate": {Auth: []ssh.AuthMethod{ssh.PublicKeys(must(ssh.NewCertSigner(cert, untouched)))}},
		"a key offered earlier": {AuthCallback: func(*ssh.ClientAuthContext) (ssh.AuthMethod, error) {
			if len(tries) == 0 {
				return nil, errors.New("no keys are left")
			}
			next := tries[0]
			tries = tries[1:]
			return next, nil
		}},
	} {
		config.User, config.HostKeyCallback = "ada", ssh.InsecureIgnoreHostKey()
		conn, err := ssh.Dial("tcp", srv.addr, config)
		if err == nil {
			conn.Close()
			t.Errorf("%s let an admin's key in without a touch", name)
		}
	}
	if len(tries) > 0 {
		t.Error("the admin's key was not tried after the other")
	}
}

func TestFaultsInTheAdminsFileAreNamed(t *testing.T) {
	t.Parallel()
	first, second := client.NewKey(t), client.NewKey(t)
	bare := strings.TrimSpace(authorized(first))
	rfc4716 := "---- BEGIN SSH2 PUBLIC KEY ----\r\nComment: \"ada\"\r\n" + strings.Fields(authorized(second))[1] + "\r\n---- END SSH2 PUBLIC KEY ----\r\n"
	for name, tt := range map[string]struct {
		file, logged string
		admin        bool
	}{
		"joined to a key":           {bare + authorized(second), "line=1 hint=\"put each key on a line of its own", false},
		"joined to a key's comment": {"\n" + bare + " ada@lab" + authorized(second), "line=2 hint=\"put each key", false},
		"joined to a comment":       {"# staff" + authorized(second), "line=1 hint=\"put each key", false},
		"RFC 4716":                  {authorized(first) + rfc4716, "line=2 hint=\"save it to a file, and put the output of `ssh-keygen -i", false},
		"a private key":             {"-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n-----END OPENSSH PRIVATE KEY-----\n" + authorized(second), "its .pub file", true},
		"commented out":             {"#" + authorized(second), "", false},
		"UTF-16":                    {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(authorized(second))), "", true},
	} {
		srv := serve(t, sshapp.Config{AdminKeys: writeFile(t, filepath.Join(t.TempDir(), "admins"), tt.file)})
		wantIn(t, srv.logged(), tt.logged)
		if got := srv.run("whoami", client.Key(second)).Stdout; strings.Contains(got, "admin=true") != tt.admin {
			t.Errorf("%s: got %q", name, got)
		}
		if got, want := strings.Count(srv.logged(), "WARN"), min(len(tt.logged), 1); got != want {
			t.Errorf("%s: want %d warnings in:\n%s", name, want, srv.logged())
		}
	}
}
