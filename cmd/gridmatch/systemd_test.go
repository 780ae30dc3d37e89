//go:build linux

package main

import (
	"context"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
)

func TestAsAService(t *testing.T) {
	binary := filepath.Join(sharedDir(t), "gridmatch")
	succeed(t, exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "."))
	for name, test := range map[string]func(*testing.T, *service){
		"a restart refuses nobody":      restartRefusesNobody,
		"bad keys stop the start":       badKeysStopTheStart,
		"root leaves the files usable":  rootLeavesFilesUsable,
		"backups are bounded and whole": backupsAreBoundedAndWhole,
	} {
		t.Run(name, func(t *testing.T) { test(t, newService(t, binary)) })
	}
}

func restartRefusesNobody(t *testing.T, s *service) {
	key := client.Key(client.NewKey(t))
	s.activate()
	s.playGame(key, client.User("ada"))
	s.await("READY=1")
	s.await("WATCHDOG=1")
	s.await("WATCHDOG=1")
	s.stop()

	waiting, err := net.Dial("tcp", s.addr())
	s.must(err)
	s.activate()
	result := client.Run(t, s.addr(), "whoami", key, client.Via(func(string) (net.Conn, error) { return waiting, nil }))
	if !strings.Contains(result.Stdout, "ada") {
		t.Errorf("the connection made while no server ran got %+v", result)
	}
	s.await("READY=1")
	s.stop()
}

func badKeysStopTheStart(t *testing.T, s *service) {
	s.activate()
	s.playGame()
	s.stop()
	before := s.admin("hostkeys", "list")
	key := filepath.Join(s.data, "hostkeys", "current_key")
	text, err := os.ReadFile(key)
	s.must(err)

	for _, c := range []struct {
		spoil       func() error
		cause, hint string
	}{
		{func() error { return os.Chmod(key, 0o644) }, "open to other users", "chmod 600 " + key},
		{func() error { return os.Truncate(key, 100) }, "is damaged", "backup"},
		{func() error { return os.RemoveAll(filepath.Dir(key)) }, "the host key that players know", "backup"},
	} {
		s.must(c.spoil())
		ctx, cancel := context.WithTimeout(t.Context(), client.Patience)
		serve := exec.CommandContext(ctx, s.binary, "serve", "--data", s.data, "--listen", "127.0.0.1:0")
		out, _ := serve.CombinedOutput()
		cancel()
		cause, hint, _ := strings.Cut(string(out), "\nhint: ")
		if serve.ProcessState.ExitCode() != 1 || !strings.Contains(cause, c.cause) || !strings.Contains(hint, c.hint) {
			t.Errorf("got %v and\n%s\nwant %q and the hint %q", serve.ProcessState, out, c.cause, c.hint)
		}
		_ = os.Remove(key)
		saved := filepath.Join(t.TempDir(), "saved")
		s.must(os.WriteFile(saved, text, 0o600))
		if after := s.admin("hostkeys", "import", saved); after != before {
			t.Errorf("the refused start changed the keys from %q to %q", before, after)
		}
	}
	s.activate()
	s.playGame()
}

func rootLeavesFilesUsable(t *testing.T, s *service) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	const nobody = 65534
	s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	s.must(os.Chown(s.data, nobody, nobody))
	sudo := func(args ...string) {
		t.Helper()
		s.admin(args...)
		s.must(filepath.WalkDir(s.data, func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Lstat(path); err == nil && info.Sys().(*syscall.Stat_t).Uid != nobody {
				t.Errorf("%v left %s to root", args, path)
			}
			return nil
		}))
	}

	// Root comes first, so it makes every kind of file. This one holds the database open.
	root := s.command(s.binary, "play")
	input, err := root.StdinPipe()
	s.must(err)
	output, err := root.StdoutPipe()
	s.must(err)
	s.must(root.Start())
	_, err = output.Read(make([]byte, 1))
	s.must(err)
	seed := newService(t, s.binary)
	seed.activate()
	seed.playGame()
	sudo("hostkeys", "import", filepath.Join(seed.data, "hostkeys", "current_key"))
	sudo("hostkeys", "rotate")

	s.activate()
	s.playGame()
	for _, args := range [][]string{{"top"}, {"who"}, {"verify"}, {"hostkeys", "retire"}, {"backup", "copy.db"}} {
		sudo(args...)
	}
	s.stop()
	s.must(input.Close())
	s.must(root.Wait())
	sudo("games")
	s.activate()
	s.playGame()
}

func backupsAreBoundedAndWhole(t *testing.T, s *service) {
	script, err := filepath.Abs("../../systemd/libexec/backup")
	s.must(err)
	backups := t.TempDir()
	backUp := func(settings ...string) *exec.Cmd {
		cmd := s.command(script, backups)
		cmd.Env = append(append(cmd.Env, "GRIDMATCH_BACKUP_KEEP=2"), settings...)
		return cmd
	}
	kept := func() (names []string) {
		entries, err := os.ReadDir(backups)
		s.must(err)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	old := []string{"2020-01-01T030000Z", "2020-01-02T030000Z", "2020-01-03T030000Z", "mine"}
	for _, name := range old {
		s.must(os.Mkdir(filepath.Join(backups, name), 0o700))
	}

	if backUp().Run() == nil {
		t.Error("backed up a folder with no data")
	}
	s.activate()
	s.playGame()
	for _, keep := range []string{"0", "-1", "ten"} {
		if backUp("GRIDMATCH_BACKUP_KEEP="+keep).Run() == nil {
			t.Errorf("kept %s backups", keep)
		}
	}
	if got := kept(); !slices.Equal(got, old) {
		t.Fatalf("failed backups left %v, want %v", got, old)
	}

	s.must(os.WriteFile(filepath.Join(s.data, "admins"), []byte("# nobody\n"), 0o600))
	succeed(t, backUp())
	got := kept()
	if len(got) != 3 || got[0] != old[2] || got[2] != "mine" {
		t.Fatalf("kept %v, want the newest old one, a new one and the admin's own folder", got)
	}
	if _, err := time.Parse("2006-01-02T150405Z", got[1]); err != nil {
		t.Error(err)
	}

	restored := newService(t, s.binary)
	succeed(t, exec.Command("cp", "-rT", filepath.Join(backups, got[1]), restored.data))
	_, err = os.Stat(filepath.Join(restored.data, "admins"))
	s.must(err)
	for _, args := range [][]string{{"games", "--json"}, {"hostkeys", "list"}} {
		if got, want := restored.admin(args...), s.admin(args...); got != want {
			t.Errorf("restored %v: got %s, want %s", args, got, want)
		}
	}
	restored.activate()
	restored.playGame()
}
