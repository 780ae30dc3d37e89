package hostkeys

import (
	"io/fs"
	"os"
	"sync"
)

// Follow loads the keys, and returns a function that gives the keys as they are
// now, so that Rotate and Retire need no restart. The function is safe for
// concurrent use, and reads a key only when a file has changed. While the
// folder is wrong it gives the last good Set, and calls warn once for each fault.
func Follow(dir string, warn func(error)) (func() Set, error) {
	f := &follower{dir: dir, warn: warn, seen: glance(dir)}
	keys, err := Load(dir)
	if err != nil {
		return nil, err
	}
	f.keys = keys
	return f.present, nil
}

type follower struct {
	dir  string
	warn func(error)

	mu    sync.Mutex
	keys  Set
	seen  view   // the files from just before keys was read
	fault string // why the last read failed
}

func (f *follower) present() Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := glance(f.dir)
	if f.fault == "" && now.equal(f.seen) {
		return f.keys
	}
	keys, err := Load(f.dir)
	if err == nil {
		f.keys, f.seen, f.fault = keys, now, ""
	} else if err.Error() != f.fault {
		f.fault = err.Error()
		f.warn(err)
	}
	return f.keys
}

// A view is enough about the two files to tell that one changed. A missing file is nil.
type view struct{ current, next fs.FileInfo }

func glance(dir string) view {
	current, _ := os.Stat(Current.path(dir))
	next, _ := os.Stat(Next.path(dir))
	return view{current, next}
}

func (v view) equal(w view) bool {
	return unchanged(v.current, w.current) && unchanged(v.next, w.next)
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}
