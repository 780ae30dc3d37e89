// Package need finds the programs that some tests drive.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// offPath lists where Debian keeps programs that are not on a user's PATH.
var offPath = []string{"/usr/sbin", "/usr/lib/postgresql/*/bin"}

// Program returns the path of a program. Where it is absent the test is
// skipped, or fails if CI is set.
func Program(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	for _, dir := range offPath {
		if paths, _ := filepath.Glob(filepath.Join(dir, name)); len(paths) > 0 {
			return paths[len(paths)-1]
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI must run every test", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}
