package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Adopt gives a file or folder that root has just made to the owner of the
// folder that it is in, so that `sudo gridmatch` leaves nothing that the
// service cannot open. A symbolic link is not followed. For any other user
// Adopt does nothing.
func Adopt(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	path = filepath.Clean(path)
	// One handle serves both steps, so the folder cannot be swapped between them.
	parent, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	info, err := parent.Stat(".")
	if err != nil {
		return err
	}
	uid, gid, ok := ownerOf(info)
	if !ok || uid == 0 {
		return nil
	}
	return parent.Lchown(filepath.Base(path), uid, gid)
}

// Make creates a private folder and any missing parents, and adopts each one
// that it creates.
func Make(dir string) error {
	dir = filepath.Clean(dir)
	err := os.Mkdir(dir, 0o700)
	parent := filepath.Dir(dir)
	if errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err := Make(parent); err != nil {
			return err
		}
		err = os.Mkdir(dir, 0o700)
	}
	if err == nil {
		return Adopt(dir)
	}
	info, statErr := os.Stat(dir)
	if statErr == nil && info.IsDir() {
		return nil
	}
	return err
}
