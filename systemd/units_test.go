//go:build linux

package systemd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/need"
)

var units = []string{"gridmatch.socket", "gridmatch.service", "gridmatch-backup.service", "gridmatch-backup.timer"}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// stage lays out the units, with drop-ins, in a root folder for systemd-analyze.
func stage(t *testing.T, dropIns ...string) (root string) {
	t.Helper()
	root = t.TempDir()
	dir := filepath.Join(root, "etc/systemd/system")
	for _, unit := range units {
		writeFile(t, filepath.Join(dir, unit), readFile(t, unit))
	}
	for _, name := range dropIns {
		// The comment that tells an admin where the file goes tells us too.
		text := readFile(t, filepath.Join("drop-ins", name))
		_, rest, _ := strings.Cut(text, "# Goes in ")
		place, _, found := strings.Cut(rest, ".d/.\n")
		if !found {
			t.Fatalf("%s does not say where it goes", name)
		}
		writeFile(t, filepath.Join(root, place+".d", name), text)
	}
	writeFile(t, filepath.Join(dir, "sysinit.target"), "[Unit]\n")
	writeFile(t, filepath.Join(root, "usr/bin/gridmatch"), "")
	must(t, os.Chmod(filepath.Join(root, "usr/bin/gridmatch"), 0o755))
	must(t, os.CopyFS(filepath.Join(root, "usr/libexec/gridmatch"), os.DirFS("libexec")))
	return root
}

func analyse(t *testing.T, root string, args ...string) (string, error) {
	t.Helper()
	out, err := exec.Command(need.Program(t, "systemd-analyze"), append([]string{"--root=" + root}, args...)...).CombinedOutput()
	return string(out), err
}

func TestUnitsVerify(t *testing.T) {
	// Without --recursive-errors=no, a misspelt key is only a warning.
	verify := append([]string{"verify", "--recursive-errors=no", "--man=no"}, units...)
	for _, dropIns := range [][]string{nil, {"port-22.conf", "postgresql.conf", "metrics.conf", "web.conf"}} {
		if out, err := analyse(t, stage(t, dropIns...), verify...); err != nil || out != "" {
			t.Errorf("with drop-ins %v: %v\n%s", dropIns, err, out)
		}
	}

	root := stage(t)
	writeFile(t, filepath.Join(root, "etc/systemd/system/gridmatch.service.d/typo.conf"), "[Service]\nProtectHoem=yes\n")
	if out, _ := analyse(t, root, verify...); !strings.Contains(out, "ProtectHoem") {
		t.Errorf("a misspelt key passed:\n%s", out)
	}
}

func TestExposure(t *testing.T) {
	for _, c := range []struct {
		unit    string
		dropIns []string
		tenths  string
	}{
		{"gridmatch.service", nil, "4"},
		{"gridmatch-backup.service", nil, "4"},
		{"gridmatch.service", []string{"postgresql.conf", "metrics.conf", "web.conf"}, "12"},
	} {
		if out, err := analyse(t, stage(t, c.dropIns...), "security", "--offline=true", "--threshold="+c.tenths, c.unit); err != nil {
			t.Errorf("%s with %v is over %s tenths: %v\n%s", c.unit, c.dropIns, c.tenths, err, out)
		}
	}
}

// The booted host's test shows what these do. This one runs every time.
func TestSettingsThatOnlyABootedHostCanShow(t *testing.T) {
	for file, lines := range map[string][]string{
		"gridmatch.service":        {"WatchdogSignal=SIGTERM", "SyslogLevel=err"},
		"gridmatch-backup.service": {"SyslogLevel=err"},
		"drop-ins/port-22.conf":    {"SyslogLevel=err"},
	} {
		for _, line := range lines {
			if !strings.Contains(readFile(t, file), "\n"+line+"\n") {
				t.Errorf("%s lacks %s", file, line)
			}
		}
	}
}

func TestPort22IsTakenOnlyIfSSHDHasLeftIt(t *testing.T) {
	const noSocket, socketOn22 = "exit 1", `echo '[::]:22 (Stream)'`
	for _, c := range []struct{ sshd, systemctl, refusal string }{
		{"echo 'listenaddress 0.0.0.0:2222'", noSocket, ""},
		{"echo 'listenaddress [2001:db8::22]:2022'", `echo '[::]:2222 (Stream)'`, ""},
		{"echo 'listenaddress 0.0.0.0:2222'; echo 'listenaddress [::]:22'", noSocket, "port 22, on [::]:22"},
		{"echo 'listenaddress 192.0.2.7:22'", noSocket, "port 22, on 192.0.2.7:22"},
		{"echo 'Bad configuration option' >&2; exit 255", noSocket, "'sshd -T' fails"},
		{"echo 'listenaddress 0.0.0.0:2222'", socketOn22, "ssh.socket is set to use port 22"},
	} {
		bin := t.TempDir()
		for name, script := range map[string]string{"sshd": c.sshd, "systemctl": c.systemctl, "mkdir": ""} {
			must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
		}
		guard := exec.Command("libexec/spare-sshd")
		guard.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
		out, err := guard.CombinedOutput()
		if (err != nil) != (c.refusal != "") || !strings.Contains(string(out), c.refusal) {
			t.Errorf("with %q: got %v and %q, want %q", c.sshd, err, out, c.refusal)
		}
	}
}

func TestUserAndFolders(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make another user's folders")
	}
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "usr/lib/sysusers.d/gridmatch.conf"), readFile(t, "gridmatch.sysusers"))
	writeFile(t, filepath.Join(root, "usr/lib/tmpfiles.d/gridmatch.conf"), readFile(t, "gridmatch.tmpfiles"))
	writeFile(t, filepath.Join(root, "etc/default/gridmatch"), readFile(t, "gridmatch.env"))
	for _, args := range [][]string{{"systemd-sysusers"}, {"systemd-tmpfiles", "--create"}} {
		if out, err := exec.Command(need.Program(t, args[0]), append(args[1:], "--root="+root)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
	}

	account := strings.Split(readFile(t, filepath.Join(root, "etc/passwd")), ":")
	uid, gid := account[2], account[3]
	stat := exec.Command("stat", "-c", "%a %u %g", "var/lib/gridmatch", "var/backups/gridmatch", "etc/default/gridmatch")
	stat.Dir = root
	got, err := stat.Output()
	must(t, err)
	if want := strings.Repeat("700 "+uid+" "+gid+"\n", 2) + "640 0 " + gid + "\n"; string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
