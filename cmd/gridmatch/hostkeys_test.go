package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
)

// hostKeysCommand runs `gridmatch hostkeys` on the keys in dir.
func hostKeysCommand(t *testing.T, dir string, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := newHost(t.Context()).tree()
	root.SetOut(&out)
	root.SetArgs(append([]string{"hostkeys", "--host-keys", dir}, args...))
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestHostKeysRotation(t *testing.T) {
	dir, elsewhere := filepath.Join(t.TempDir(), "keys"), t.TempDir()
	if _, err := hostKeysCommand(t, dir, "list"); err == nil || !strings.Contains(err.Error(), "no host key in") {
		t.Errorf("with no keys: got %v", err)
	}
	first, err := hostkeys.Create(elsewhere)
	if err != nil {
		t.Fatal(err)
	}
	old := "ssh-ed25519  " + ssh.FingerprintSHA256(first.Current.PublicKey()) + "\n"
	for _, step := range []struct {
		args []string
		want string
	}{
		{[]string{"import", filepath.Join(elsewhere, "current_key")}, "current  " + old},
		{[]string{"rotate"}, "run `gridmatch hostkeys retire`"},
		{[]string{"list"}, "current  " + old + "next     ssh-ed25519  SHA256:"},
		{[]string{"retire"}, "\nretired  " + old},
	} {
		if out, err := hostKeysCommand(t, dir, step.args...); err != nil || !strings.Contains(out, step.want) {
			t.Errorf("%v: got %q, %v; want %q", step.args, out, err, step.want)
		}
	}
}

func TestAllTypesAreAddedOnRequest(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(newSite(t, database.SQLite(t)).Dir, "hostkeys")
	for _, args := range [][]string{{"list"}, {"known-hosts", "play.example.org"}} {
		short, err := hostKeysCommand(t, dir, args...)
		must(t, err)
		long, err := hostKeysCommand(t, dir, append(args, "--all-types")...)
		must(t, err)
		contains(t, long, "ssh-ed25519", "ecdsa-sha2-nistp256", "ssh-rsa")
		if strings.Count(short, "\n") != 1 || strings.Count(long, "\n") != 3 {
			t.Errorf("%v: got\n%sand with all types\n%s", args, short, long)
		}
	}
}

func TestKnownHostsLinesAreTrusted(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "known_hosts")
	if _, err := hostkeys.Create(dir); err != nil {
		t.Fatal(err)
	}
	keys, err := hostkeys.Rotate(dir)
	if err != nil {
		t.Fatal(err)
	}
	for typed, dialled := range map[string]string{
		"Play.example.org":       "play.example.org:22",
		"play.example.org:23234": "play.example.org:23234",
		"2001:db8::1":            "[2001:db8::1]:22",
		"[2001:db8::1]:23234":    "[2001:db8::1]:23234",
	} {
		lines, err := hostKeysCommand(t, dir, "known-hosts", typed)
		if err != nil || os.WriteFile(file, []byte(lines), 0o600) != nil {
			t.Fatal(err)
		}
		check, err := knownhosts.New(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range []ssh.Signer{keys.Current, keys.Next} {
			if err := check(dialled, &net.TCPAddr{}, key.PublicKey()); err != nil {
				t.Errorf("%s: %v in\n%s", typed, err, lines)
			}
		}
	}

	for _, bad := range []string{"", "two words", "a\nb", "*", "guest@host", "host:ssh", "host:0", "host:70000", "fe80::1%a b"} {
		if out, err := hostKeysCommand(t, dir, "known-hosts", bad); err == nil {
			t.Errorf("%q passed for a host: %s", bad, out)
		}
	}
}

func TestSSHFPAgreesWithOpenSSH(t *testing.T) {
	keygen := need.Program(t, "ssh-keygen")
	for _, kind := range [][]string{{"ed25519"}, {"ecdsa"}, {"rsa", "-b", "2048"}} {
		dir, file := t.TempDir(), filepath.Join(t.TempDir(), "key")
		if err := exec.Command(keygen, append([]string{"-q", "-N", "", "-f", file, "-t"}, kind...)...).Run(); err != nil {
			t.Fatal(err)
		}
		if _, err := hostKeysCommand(t, dir, "import", file); err != nil {
			t.Fatal(err)
		}
		theirs, _ := exec.Command(keygen, "-r", "play.example.org.", "-f", file+".pub").Output()
		ours, err := hostKeysCommand(t, dir, "sshfp", "play.example.org:23234")
		// OpenSSH prints a SHA-1 record first.
		if err != nil || !strings.HasSuffix(string(theirs), "\n"+ours) {
			t.Errorf("%s: got %q, %v; ssh-keygen gives %q", kind[0], ours, err, theirs)
		}
	}
}
