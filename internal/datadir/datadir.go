// Package datadir finds the data folder and the service's settings, and keeps
// what root makes there usable by the service.
package datadir

import (
	"os"
	"path/filepath"
	"runtime"

	"example.org/gridmatch/internal/fault"
)

// An installation is where the package puts the service's things.
type installation struct {
	data     string
	settings string
}

// packaged must agree with systemd/gridmatch.service.
var packaged = installation{data: "/var/lib/gridmatch", settings: "/etc/default/gridmatch"}

// Default returns the data folder to use when none is named: the one that
// systemd gave us, else the packaged service's if we are root or its user, else
// one of this user's own. It makes nothing.
func Default() (string, error) {
	return packaged.defaultDir(os.Geteuid())
}

func (in installation) defaultDir(uid int) (string, error) {
	dirs := filepath.SplitList(os.Getenv("STATE_DIRECTORY"))
	if len(dirs) > 0 {
		return dirs[0], nil
	}
	if in.managedBy(uid) {
		return in.data, nil
	}
	state, err := userStateDir()
	if err != nil {
		return "", fault.Hint(err, "name the data folder with --data")
	}
	return filepath.Join(state, "gridmatch"), nil
}

// managedBy reports whether the service's data exists and uid may work on it.
func (in installation) managedBy(uid int) bool {
	info, err := os.Stat(in.data)
	if err != nil || !info.IsDir() {
		return false
	}
	owner, _, ok := ownerOf(info)
	return ok && (uid == 0 || uid == owner)
}

func userStateDir() (string, error) {
	// The XDG specification says to ignore a relative path.
	dir := os.Getenv("XDG_STATE_HOME")
	if filepath.IsAbs(dir) {
		return dir, nil
	}
	switch runtime.GOOS {
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: a database must not roam
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
