package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"example.org/gridmatch/internal/datadir"
)

// A lockFolder has a locked file for each process that is serving players. The
// system drops a lock when its process dies, so no timeout is needed to tell.
type lockFolder string

func (f lockFolder) lock(ctx context.Context, name string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(string(f), name))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, unwritable(filepath.Dir(string(f)), err)
	}
	if err := datadir.Adopt(lock.Path()); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func (f lockFolder) exclude(ctx context.Context) (func(), error) {
	lock, err := f.lock(ctx, "start.lock")
	if err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// servedMark is left by every process that has opened a database in the folder.
// It has this name because the first release left its lock behind under it.
const servedMark = "open.lock"

func (f lockFolder) hasServed() bool {
	_, err := os.Stat(filepath.Join(string(f), servedMark))
	return err == nil
}

func (f lockFolder) markServed() error {
	if f.hasServed() {
		return nil
	}
	return createPrivate(filepath.Join(string(f), servedMark))
}

const nodeSuffix = ".node"

func (id nodeID) fileName() string { return fmt.Sprintf("%016x", int64(id)) + nodeSuffix }

func (f lockFolder) hold(ctx context.Context, id nodeID) (lifeline, error) {
	// Excluding others keeps this from removing a file that is made but not yet locked.
	release, err := f.exclude(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	files, _ := os.ReadDir(string(f))
	for _, file := range files {
		held, err := f.held(file.Name())
		if err == nil && !held && strings.HasSuffix(file.Name(), nodeSuffix) {
			_ = os.Remove(filepath.Join(string(f), file.Name())) // a stale file does no harm
		}
	}
	lock, err := f.lock(ctx, id.fileName())
	if err != nil {
		return nil, err
	}
	return fileLifeline{lock}, nil
}

func (f lockFolder) alive(_ context.Context, _ *runner, id nodeID) (bool, error) {
	return f.held(id.fileName())
}

func (f lockFolder) inUse(context.Context) (bool, error) {
	files, err := os.ReadDir(string(f))
	return slices.ContainsFunc(files, func(file os.DirEntry) bool {
		held, _ := f.held(file.Name())
		return held && strings.HasSuffix(file.Name(), nodeSuffix)
	}), err
}

func (f lockFolder) held(name string) (bool, error) {
	probe := flock.New(filepath.Join(string(f), name), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}

type fileLifeline struct{ lock *flock.Flock }

func (l fileLifeline) check(context.Context) error {
	_, err := os.Stat(l.lock.Path())
	return err
}

func (l fileLifeline) Close() error {
	defer os.Remove(l.lock.Path())
	return l.lock.Close()
}
