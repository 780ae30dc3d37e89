// Package hostkeys creates, loads and rotates a server's SSH host keys.
//
// The keys are OpenSSH private key files in one folder:
//
//	current_key     identifies the server
//	next_key        if present, is announced to clients, who learn it in advance
//	retired_key_*   are no longer used
//
// Nothing here destroys a key, and every change is safe beside a running server
// and beside other changes.
package hostkeys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/fault"
)

// A Set is the keys that a server uses.
type Set struct {
	Current ssh.Signer
	Next    ssh.Signer // nil unless a rotation is under way
}

// A Role says what a key in the folder is for.
type Role string

// A key is next, then current, then retired.
const (
	Next    Role = "next"
	Current Role = "current"
	Retired Role = "retired"
)

func (r Role) path(dir string) string { return filepath.Join(dir, string(r)+"_key") }

// A Key describes one file in the folder.
type Key struct {
	Role   Role
	Path   string
	Public ssh.PublicKey
}

// Fingerprint returns the key's SHA-256 fingerprint, as ssh shows it.
func (k Key) Fingerprint() string { return ssh.FingerprintSHA256(k.Public) }

// Load reads the keys in use. The error is [fs.ErrNotExist] only if there is no
// current key. A key that is damaged, or that other users can reach, is refused.
func Load(dir string) (Set, error) {
	if err := checkFolder(dir); err != nil {
		return Set{}, err
	}
	// Next is read first. In the other order, a Retire in between would give the
	// old key alone, and clients who were told so would forget the new one.
	next, err := readKey(Next.path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Set{}, err
	}
	current, err := readKey(Current.path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return Set{}, fault.Hint(missingError{dir},
			"run `gridmatch serve` once to make one, or bring one with `gridmatch hostkeys import FILE`")
	}
	if err != nil {
		return Set{}, err
	}
	if sameKey(current, next) {
		next = nil
	}
	return Set{Current: current, Next: next}, nil
}

type missingError struct{ dir string }

func (e missingError) Error() string { return "no host key in " + e.dir }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

// List describes every key in the folder: the current one, the next, then the
// retired ones. A missing folder has none.
func List(dir string) ([]Key, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err, dir)
	}
	keys := []Key{{Role: Current, Path: Current.path(dir)}, {Role: Next, Path: Next.path(dir)}}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(path, Retired.path(dir)) {
			keys = append(keys, Key{Role: Retired, Path: path})
		}
	}
	for i, key := range keys {
		signer, err := readKey(key.Path)
		if err == nil {
			keys[i].Public = signer.PublicKey()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return slices.DeleteFunc(keys, func(k Key) bool { return k.Public == nil }), nil
}

func unreadable(err error, path string) error {
	return fault.Hint(fmt.Errorf("cannot read the host keys: %w", err),
		"see that %s belongs to the user who runs the server: for the package, `sudo chown -R gridmatch: /var/lib/gridmatch`", path)
}
