//go:build linux

package datadir

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"example.org/gridmatch/internal/fault"
)

const nobody = 65534

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// install lays out a packaged host, and returns it with the service's user.
func install(t *testing.T, settings string) (installation, int) {
	t.Helper()
	for _, name := range []string{"STATE_DIRECTORY", "XDG_STATE_HOME", "GRIDMATCH_DATA"} {
		t.Setenv(name, "")
	}
	in := installation{data: t.TempDir(), settings: filepath.Join(t.TempDir(), "gridmatch")}
	must(t, os.WriteFile(in.settings, []byte(settings), 0o600))
	service := cmp.Or(os.Geteuid(), nobody)
	must(t, os.Chown(in.data, service, -1))
	return in, service
}

func TestDefault(t *testing.T) {
	in, service := install(t, "")
	absent := installation{data: filepath.Join(in.data, "absent")}
	t.Setenv("HOME", "/home/ada")
	const own = "/home/ada/.local/state/gridmatch"

	for _, c := range []struct {
		name       string
		in         installation
		uid        int
		key, value string
		want       string
	}{
		{name: "root on a packaged host", in: in, want: in.data},
		{name: "the service's user", in: in, uid: service, want: in.data},
		{name: "another user", in: in, uid: service + 1, want: own},
		{name: "root with no package", in: absent, want: own},
		{name: "under systemd", in: in, key: "STATE_DIRECTORY", value: "/a:/b", want: "/a"},
		{name: "XDG", in: absent, key: "XDG_STATE_HOME", value: "/state", want: "/state/gridmatch"},
		{name: "relative XDG", in: absent, key: "XDG_STATE_HOME", value: "state", want: own},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.key != "" {
				t.Setenv(c.key, c.value)
			}
			if got, err := c.in.defaultDir(c.uid); got != c.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}

	t.Setenv("HOME", "")
	if _, err := absent.defaultDir(0); fault.HintOf(err) == "" {
		t.Errorf("with no home: got %v, want an error with a hint", err)
	}
}

func TestSettings(t *testing.T) {
	in, service := install(t, "GRIDMATCH_A=file\nGRIDMATCH_B=file\n")
	t.Setenv("GRIDMATCH_B", "real")
	for _, c := range []struct {
		name       string
		uid        int
		data, want string
	}{
		{name: "root", want: "file"},
		{name: "the service's user", uid: service, want: "file"},
		{name: "another user", uid: service + 1},
		{name: "the service's folder by name", data: in.data + "/", want: "file"},
		{name: "another folder", data: t.TempDir()},
	} {
		get, err := in.lookup(c.uid, c.data)
		must(t, err)
		if a, b := get("GRIDMATCH_A"), get("GRIDMATCH_B"); a != c.want || b != "real" {
			t.Errorf("%s: got %q and %q, want %q and \"real\"", c.name, a, b, c.want)
		}
	}

	in.settings = in.data
	if _, err := in.lookup(0, ""); err == nil {
		t.Error("unreadable settings were ignored, which would open the wrong database")
	}
	t.Setenv("STATE_DIRECTORY", in.data)
	get, err := in.lookup(service, "")
	if err != nil || get("GRIDMATCH_B") != "real" {
		t.Errorf("the service, to which systemd gives its settings, got %v", err)
	}
}

func TestEnvironmentFileSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"A=1":                           "1",
		"  A = two words  \r\nB=2\r\n":  "two words",
		"A=1\nA=2\n":                    "2",
		"A=1\n#A=2\n; A=3\n":            "1",
		"A=\nB=2\n":                     "",
		"A=postgres://u:p#$x@h/d?a=b\n": "postgres://u:p#$x@h/d?a=b",
		`A=it's "so"`:                   `it's "so"`,
		`A='a \ "b" '`:                  `a \ "b" `,
		`A="a \"b\" \\ \$ \n"`:          `a "b" \ $ \n`,
		`A="a" 'b'c`:                    "abc",
		"A=a\\\nb\\\\\n":                `ab\`,
		"A=1\nB='x\nA=2'\n":             "1",
	} {
		if got, ok := parseEnvironment(text)["A"]; got != want || !ok {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRootGivesAwayWhatItMakes(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	in, service := install(t, "")
	inner := filepath.Join(in.data, "a", "b")
	file, link := filepath.Join(inner, "file"), filepath.Join(inner, "link")
	must(t, Make(inner))
	must(t, os.WriteFile(file, nil, 0o600))
	must(t, Adopt(file))
	must(t, os.Symlink(in.settings, link))
	must(t, Adopt(link))

	for path, want := range map[string]int{filepath.Dir(inner): service, inner: service, file: service, in.settings: 0} {
		info, err := os.Stat(path)
		must(t, err)
		if got, _, _ := ownerOf(info); got != want {
			t.Errorf("%s belongs to %d, want %d", path, got, want)
		}
	}
}

func TestMake(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	must(t, Make(dir))
	must(t, Make(dir))
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("got %v, %v; want a private folder", info, err)
	}
	file := filepath.Join(dir, "file")
	must(t, os.WriteFile(file, nil, 0o600))
	if Make(file) == nil {
		t.Error("a file passed for a folder")
	}
}
