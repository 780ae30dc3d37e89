package sshapp

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// algorithms leaves out SHA-1. The key exchanges start with ML-KEM, without
// which OpenSSH 10 warns.
var algorithms = func() gossh.Algorithms {
	a := gossh.SupportedAlgorithms()
	a.MACs = []string{gossh.HMACSHA256ETM, gossh.HMACSHA512ETM, gossh.HMACSHA256, gossh.HMACSHA512}
	return a
}()

// authTries lets an agent that is full of keys we cannot use still get a guest in.
const authTries = 32

func handshakeConfig(ctx ssh.Context) *gossh.ServerConfig {
	config := &gossh.ServerConfig{
		Config:                  gossh.Config{KeyExchanges: algorithms.KeyExchanges, Ciphers: algorithms.Ciphers, MACs: algorithms.MACs},
		PublicKeyAuthAlgorithms: algorithms.PublicKeyAuths,
		MaxAuthTries:            authTries,
		// Every client tries "none" first, so to accept it from all would hide
		// every key. Guests need it: BatchMode turns off keyboard-interactive.
		NoClientAuth: true,
		NoClientAuthCallback: func(client gossh.ConnMetadata) (*gossh.Permissions, error) {
			if !isGuest(client.User()) {
				return nil, gossh.ErrNoAuth
			}
			return &gossh.Permissions{}, nil
		},
	}
	config.AddHostKey(withoutSHA1(connOf(ctx).keys.Current))
	return config
}

func isGuest(user string) bool { return strings.EqualFold(user, "guest") }

// anyKey welcomes every key. It is also called for keys that are only offered,
// so it must note nothing.
func anyKey(ssh.Context, ssh.PublicKey) bool { return true }

// noQuestions lets in a client with no key, without a prompt.
func noQuestions(ssh.Context, gossh.KeyboardInteractiveChallenge) bool { return true }

// provedKey returns the fingerprint that identifies a session, or "".
func provedKey(session ssh.Session) string {
	if key := session.PublicKey(); key != nil && !isGuest(session.User()) {
		return fingerprint(key)
	}
	return ""
}

// fingerprint looks past a certificate, which anyone can sign, to the key that
// the client had to hold.
func fingerprint(key gossh.PublicKey) string {
	if cert, ok := key.(*gossh.Certificate); ok {
		key = cert.Key
	}
	return gossh.FingerprintSHA256(key)
}

// isAdmin looks for a fingerprint in the admins' file as it is now.
func (s *Server) isAdmin(key string) bool {
	path := s.config.AdminKeys
	if key == "" || path == "" {
		return false
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.config.Log.Warn("cannot read the admins' keys", "err", err)
	}
	found := false
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		switch admin, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line)); {
		case err != nil:
			s.config.Log.Warn("skipped a line that is not a public key", "file", path, "line", i+1)
		case slices.ContainsFunc(options, narrowsAccess):
			s.config.Log.Warn("skipped a key with an option that this server cannot enforce", "file", path, "line", i+1)
		case fingerprint(admin) == key:
			found = true
		}
	}
	return found
}

// narrowsAccess reports whether an authorized_keys option, such as from= or
// cert-authority, means less than "this key is an admin".
func narrowsAccess(option string) bool {
	option = strings.ToLower(option)
	return option != "restrict" && option != "pty" && !strings.HasPrefix(option, "no-")
}
