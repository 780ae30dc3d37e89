//go:build unix

package hostkeys_test

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/testkit/need"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func do(t *testing.T, step func(dir string) (hostkeys.Set, error), dir string) hostkeys.Set {
	t.Helper()
	keys, err := step(dir)
	must(t, err)
	return keys
}

func fingerprint(key ssh.Signer) string {
	if key == nil {
		return "none"
	}
	return ssh.FingerprintSHA256(key.PublicKey())
}

func wantSet(t *testing.T, got hostkeys.Set, current, next ssh.Signer) {
	t.Helper()
	if fingerprint(got.Current) != fingerprint(current) || fingerprint(got.Next) != fingerprint(next) {
		t.Errorf("got %s then %s, want %s then %s",
			fingerprint(got.Current), fingerprint(got.Next), fingerprint(current), fingerprint(next))
	}
}

func wantList(t *testing.T, dir string, want ...string) {
	t.Helper()
	keys, err := hostkeys.List(dir)
	must(t, err)
	var got []string
	for _, key := range keys {
		got = append(got, string(key.Role), key.Fingerprint())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func wantFault(t *testing.T, err error, cause, hint string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(fault.HintOf(err), hint) {
		t.Errorf("got %v (hint %q), want %q (hint %q)", err, fault.HintOf(err), cause, hint)
	}
}

func keyText(t *testing.T, key crypto.PrivateKey) []byte {
	t.Helper()
	block, err := ssh.MarshalPrivateKey(key, "")
	must(t, err)
	return pem.EncodeToMemory(block)
}

func TestFirstKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data", "hostkeys")
	for _, step := range []func(string) (hostkeys.Set, error){hostkeys.Load, hostkeys.Rotate, hostkeys.Retire} {
		if _, err := step(dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("with no key: got %v, want fs.ErrNotExist", err)
		}
	}
	wantList(t, dir)

	var made [8]hostkeys.Set
	var failed [8]error
	var racers sync.WaitGroup
	for i := range made {
		racers.Go(func() { made[i], failed[i] = hostkeys.Create(dir) })
	}
	racers.Wait()
	must(t, errors.Join(failed[:]...))

	key := do(t, hostkeys.Load, dir).Current
	for _, keys := range made {
		wantSet(t, keys, key, nil)
	}
	info, err := os.Stat(filepath.Join(dir, "current_key"))
	must(t, err)
	if kind := key.PublicKey().Type(); kind != ssh.KeyAlgoED25519 || info.Mode() != 0o600 {
		t.Errorf("got %s with mode %v, want ed25519 with mode 0600", kind, info.Mode())
	}
}

func TestRotation(t *testing.T) {
	dir := t.TempDir()
	old := do(t, hostkeys.Create, dir).Current
	_, err := hostkeys.Retire(dir)
	wantFault(t, err, "no next host key", "hostkeys rotate")

	next := do(t, hostkeys.Rotate, dir).Next
	_, err = hostkeys.Rotate(dir)
	wantFault(t, err, "already", "hostkeys retire")
	wantList(t, dir, "current", fingerprint(old), "next", fingerprint(next))

	wantSet(t, do(t, hostkeys.Retire, dir), next, nil)
	wantList(t, dir, "current", fingerprint(next), "retired", fingerprint(old))
}

func TestBadKeysAreRefusedAndLeftAlone(t *testing.T) {
	_, flipped, err := ed25519.GenerateKey(nil)
	must(t, err)
	flipped[0] ^= 1
	write := func(text []byte) func(string) error {
		return func(path string) error { return os.WriteFile(path, text, 0o600) }
	}

	for name, c := range map[string]struct {
		spoil       func(path string) error
		cause, hint string
	}{
		"loose key":    {func(p string) error { return os.Chmod(p, 0o640) }, "mode 0640", "chmod 600"},
		"loose folder": {func(p string) error { return os.Chmod(filepath.Dir(p), 0o777) }, "mode 0777", "chmod 700"},
		"empty":        {write(nil), "damaged", "backup"},
		"cut short":    {func(p string) error { return os.Truncate(p, 200) }, "damaged", "backup"},
		"one bit off":  {write(keyText(t, flipped)), "damaged", "backup"},
	} {
		for _, file := range []string{"current_key", "next_key"} {
			t.Run(name+"/"+file, func(t *testing.T) {
				dir := t.TempDir()
				do(t, hostkeys.Create, dir)
				do(t, hostkeys.Rotate, dir)
				must(t, c.spoil(filepath.Join(dir, file)))
				for _, step := range []func(string) (hostkeys.Set, error){hostkeys.Create, hostkeys.Retire, hostkeys.Load} {
					_, err := step(dir)
					wantFault(t, err, c.cause, c.hint)
				}
			})
		}
	}
}

func TestImportDestroysNothing(t *testing.T) {
	dir := t.TempDir()
	bring := func(from string) hostkeys.Set {
		t.Helper()
		keys, err := hostkeys.Import(dir, filepath.Join(from, "current_key"))
		must(t, err)
		return keys
	}
	dirA, dirB := t.TempDir(), t.TempDir()
	a, b := do(t, hostkeys.Create, dirA).Current, do(t, hostkeys.Create, dirB).Current

	wantSet(t, bring(dirA), a, nil)
	wantSet(t, bring(dirA), a, nil)
	displaced := do(t, hostkeys.Rotate, dir).Next
	wantSet(t, bring(dirB), a, b)
	wantSet(t, bring(dirB), a, b)
	wantList(t, dir, "current", fingerprint(a), "next", fingerprint(b), "retired", fingerprint(displaced))
	wantList(t, dirA, "current", fingerprint(a))
}

func TestImportRefusals(t *testing.T) {
	weak, err := rsa.GenerateKey(rand.Reader, 1024)
	must(t, err)
	public, err := ssh.NewPublicKey(weak.Public())
	must(t, err)
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(weak, "", []byte("secret"))
	must(t, err)

	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "key")
	_, err = hostkeys.Import(dir, file)
	wantFault(t, err, "no such file", "private key file")
	for _, c := range []struct {
		text        []byte
		cause, hint string
	}{
		{ssh.MarshalAuthorizedKey(public), "not a usable private key", "private key file"},
		{pem.EncodeToMemory(locked), "passphrase", "ssh-keygen -p"},
		{keyText(t, weak), "too weak", "2048"},
	} {
		must(t, os.WriteFile(file, c.text, 0o600))
		_, err := hostkeys.Import(dir, file)
		wantFault(t, err, c.cause, c.hint)
	}
	wantList(t, dir)
}

func TestOpenSSHKeysGoBothWays(t *testing.T) {
	keygen := need.Program(t, "ssh-keygen")
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "ssh_host_ecdsa_key")
	must(t, exec.Command(keygen, "-q", "-t", "ecdsa", "-N", "", "-f", file).Run())
	_, err := hostkeys.Import(dir, file)
	must(t, err)
	keys := do(t, hostkeys.Rotate, dir)

	for path, key := range map[string]ssh.Signer{file + ".pub": keys.Current, filepath.Join(dir, "next_key"): keys.Next} {
		out, err := exec.Command(keygen, "-l", "-f", path).CombinedOutput()
		if err != nil || !strings.Contains(string(out), fingerprint(key)) {
			t.Errorf("ssh-keygen -l -f %s: %s (%v), want %s", path, out, err, fingerprint(key))
		}
	}
}

func TestFollow(t *testing.T) {
	dir := t.TempDir()
	old := do(t, hostkeys.Create, dir).Current
	var warnings []error
	present, err := hostkeys.Follow(dir, func(err error) { warnings = append(warnings, err) })
	must(t, err)
	wantSet(t, present(), old, nil)
	next := do(t, hostkeys.Rotate, dir).Next
	wantSet(t, present(), old, next)

	must(t, os.Chmod(filepath.Join(dir, "next_key"), 0o644))
	wantSet(t, present(), old, next)
	wantSet(t, present(), old, next)
	if len(warnings) != 1 {
		t.Errorf("got warnings %v, want one", warnings)
	}

	must(t, os.Chmod(filepath.Join(dir, "next_key"), 0o600))
	do(t, hostkeys.Retire, dir)
	wantSet(t, present(), next, nil)
}

// A client forgets any key that the server leaves out of its announcement.
func TestNoReaderMissesTheNewKeyDuringRetire(t *testing.T) {
	dir := t.TempDir()
	do(t, hostkeys.Create, dir)
	for range 10 {
		want := fingerprint(do(t, hostkeys.Rotate, dir).Next)
		done := make(chan error, 1)
		go func() { _, err := hostkeys.Retire(dir); done <- err }()
		for len(done) == 0 {
			keys := do(t, hostkeys.Load, dir)
			if (fingerprint(keys.Current) == want) == (fingerprint(keys.Next) == want) {
				t.Fatalf("got %s then %s, want %s once", fingerprint(keys.Current), fingerprint(keys.Next), want)
			}
		}
		must(t, <-done)
	}
}
