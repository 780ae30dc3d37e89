//go:build linux

package main

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/need"
)

// These tests build the last commit, not the working tree.
func TestPackages(t *testing.T) {
	if os.Getenv("GRIDMATCH_TEST_PACKAGES") == "" {
		t.Skip("takes minutes: set GRIDMATCH_TEST_PACKAGES=1")
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	git, clone := need.Program(t, "git"), t.TempDir()
	succeed(t, exec.Command(git, "clone", "--quiet", "file://"+checkout, clone))
	commit := succeed(t, exec.Command(git, "-C", clone, "rev-parse", "HEAD"))

	servesAndNamesCommit := func(t *testing.T, binary string) {
		s := newService(t, binary)
		if got := s.admin("version"); !strings.Contains(got, "\ncommit "+commit) || strings.Contains(got, "dirty") {
			t.Errorf("version: got %q, want a clean %s", got, commit)
		}
		s.activate()
		s.playGame()
		s.stop()
	}

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		install := exec.Command("go", "install", "./cmd/gridmatch")
		// Go's default, which this machine's settings may have turned off.
		install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin, "GOFLAGS=-buildvcs=auto")
		succeed(t, install)
		servesAndNamesCommit(t, filepath.Join(bin, "gridmatch"))
	})

	t.Run("deb", func(t *testing.T) {
		dpkgDeb, dist, root := need.Program(t, "dpkg-deb"), t.TempDir(), t.TempDir()
		succeed(t, exec.Command(filepath.Join(clone, "packaging/build"), dist))
		checkStatic(t, filepath.Join(dist, "gridmatch-linux-amd64"), elf.EM_X86_64)
		checkStatic(t, filepath.Join(dist, "gridmatch-linux-arm64"), elf.EM_AARCH64)

		deb := filepath.Join(dist, "gridmatch_"+runtime.GOARCH+".deb")
		succeed(t, exec.Command(dpkgDeb, "--extract", deb, root))
		servesAndNamesCommit(t, filepath.Join(root, "usr/bin/gridmatch"))
		checkContents(t, root)
		checkLicences(t, root)
		t.Run("removal keeps the data", func(t *testing.T) { installAndPurge(t, deb) })
	})
}

func checkStatic(t *testing.T, binary string, machine elf.Machine) {
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	dynamic := slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	if dynamic || file.Machine != machine {
		t.Errorf("%s is for %v (dynamic: %v), want a static binary for %v", binary, file.Machine, dynamic, machine)
	}
}

func checkContents(t *testing.T, root string) {
	for _, path := range []string{
		"usr/lib/systemd/system/gridmatch.socket", "usr/lib/systemd/system/gridmatch.service",
		"usr/lib/systemd/system/gridmatch-backup.timer", "usr/lib/systemd/system/gridmatch-backup.service",
		"usr/libexec/gridmatch/backup", "usr/libexec/gridmatch/spare-sshd", "usr/share/gridmatch/drop-ins/port-22.conf",
		"usr/share/bash-completion/completions/gridmatch", "usr/share/zsh/vendor-completions/_gridmatch",
		"usr/share/gridmatch/drop-ins/web.conf", "usr/share/doc/gridmatch/changelog.gz", "usr/share/doc/gridmatch/third-party-licences.txt",
		"usr/share/fish/vendor_completions.d/gridmatch.fish",
	} {
		info, err := os.Stat(filepath.Join(root, path))
		if err != nil || info.Size() == 0 || (info.Mode()&0o111 != 0) != strings.Contains(path, "libexec") {
			t.Errorf("%s is missing, empty or of the wrong mode: %v", path, err)
		}
	}
	page := succeed(t, exec.Command(need.Program(t, "man"), "--warnings", "-l", filepath.Join(root, "usr/share/man/man1/gridmatch.1.gz")))
	if !strings.HasPrefix(page, "GRIDMATCH(1)") || !strings.Contains(page, "gridmatch hostkeys rotate") || !strings.Contains(page, "--max-sessions N") {
		t.Errorf("the man page has a warning, or lacks a command or a flag:\n%s", page)
	}
}

// checkLicences holds the list against the modules that the binary itself names.
func checkLicences(t *testing.T, root string) {
	info, err := buildinfo.ReadFile(filepath.Join(root, "usr/bin/gridmatch"))
	must(t, err)
	licences := string(read(t, root, "usr/share/doc/gridmatch/third-party-licences.txt"))
	for _, module := range info.Deps {
		if !strings.Contains(licences, "== "+module.Path+" "+module.Version+": ") {
			t.Errorf("the package has no licence for %s", module.Path)
		}
	}
}

// installAndPurge runs the package's scripts against an empty root folder.
func installAndPurge(t *testing.T, deb string) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	root := t.TempDir()
	succeed(t, exec.Command("mkdir", "-p", root+"/var/lib/dpkg/updates", root+"/var/lib/dpkg/info"))
	dpkg := func(action, target string) {
		succeed(t, exec.Command(need.Program(t, "dpkg"), "--root="+root, "--log="+root+"/log",
			"--force-script-chrootless", "--force-depends", action, target))
	}
	const enabled, data = "/etc/systemd/system/sockets.target.wants/gridmatch.socket", "/var/lib/gridmatch/gridmatch.db"
	expect := func(path string, want bool) {
		t.Helper()
		if _, err := os.Lstat(root + path); (err == nil) != want {
			t.Errorf("%s: got %v, want it to exist: %v", path, err, want)
		}
	}

	dpkg("--install", deb)
	expect(enabled, true)
	succeed(t, exec.Command("touch", root+data))
	dpkg("--purge", "gridmatch")
	expect(data, true)
	expect(enabled, false)
	expect("/usr/bin/gridmatch", false)
}
