package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/process"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

func write(t testing.TB, data []byte, path ...string) {
	t.Helper()
	name := filepath.Join(path...)
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, data, 0o600))
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("wanted %q in:\n%s", part, text)
		}
	}
}

// privateKey is the same for a name in every run, so fixtures need hold none.
func privateKey(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func signer(name string) ssh.Signer {
	key, _ := ssh.NewSignerFromKey(privateKey(name)) // an ed25519 key is always fit
	return key
}

// as signs in with a name's own key. "boss" is every site's admin.
func as(name string) []client.Option {
	return []client.Option{client.User(name), client.Key(signer(name))}
}

// A site is a data folder and a database, for the real program to work on.
type site struct {
	store.Options
	t testing.TB
}

func newSite(t testing.TB, o store.Options) site {
	t.Helper()
	block, err := ssh.MarshalPrivateKey(privateKey("host"), "")
	must(t, err)
	write(t, pem.EncodeToMemory(block), o.Dir, "hostkeys", "current_key")
	write(t, ssh.MarshalAuthorizedKey(signer("boss").PublicKey()), o.Dir, "admins")
	return site{o, t}
}

func (s site) flags(more ...string) []string {
	return append([]string{"--data", s.Dir, "--database", s.URL}, more...)
}

func (s site) serve(flags ...string) *process.Server {
	s.t.Helper()
	return process.Serve(s.t, s.flags(flags...)...)
}

// host runs a command that must succeed, and returns its output.
func (s site) host(args ...string) string {
	s.t.Helper()
	result := process.Run(s.t, s.flags(args...)...)
	if result.Status != 0 {
		s.t.Fatalf("%v: %+v", args, result)
	}
	return result.Stdout
}

// restore fills the site from a fixture.
func (s site) restore(fixture string) {
	s.t.Helper()
	write(s.t, read(s.t, fixture, store.FileName), s.Dir, store.FileName)
	if s.URL != "" {
		contains(s.t, s.host("migrate", "--to", s.URL), "read each back unchanged", "No faults")
	}
}
