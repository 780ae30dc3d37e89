package hostkeys

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/datadir"
	"example.org/gridmatch/internal/fault"
)

// Create makes the folder and an ed25519 key, unless there is a current key
// already. Processes that race all get the same key.
func Create(dir string) (Set, error) {
	keys, err := Load(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return keys, err
	}
	return change(dir, func(keys Set) error {
		if keys.Current != nil {
			return nil
		}
		return writeNewKey(Current.path(dir))
	})
}

// Rotate adds a new ed25519 key as the next one.
func Rotate(dir string) (Set, error) {
	if _, err := Load(dir); err != nil {
		return Set{}, err
	}
	return change(dir, func(keys Set) error {
		if keys.Next != nil {
			return fault.Hint(errors.New("there is a next host key already"),
				"once clients have had time to learn it, run `gridmatch hostkeys retire`")
		}
		return writeNewKey(Next.path(dir))
	})
}

// Retire makes the next key current, and keeps the old one aside.
func Retire(dir string) (Set, error) {
	if _, err := Load(dir); err != nil {
		return Set{}, err
	}
	return change(dir, func(keys Set) error {
		if keys.Next == nil {
			return fault.Hint(errors.New("there is no next host key to switch to"),
				"run `gridmatch hostkeys rotate` first, and give clients time to learn the new key")
		}
		if err := copyAside(dir, Current); err != nil {
			return err
		}
		return rename(Next.path(dir), Current.path(dir))
	})
}

// Import copies a private key file into the folder. It becomes the current key
// if there is none. Otherwise it becomes the next key, and any that was next is
// retired. Importing the current key changes nothing.
func Import(dir, file string) (Set, error) {
	text, key, err := readImport(file)
	if err != nil {
		return Set{}, err
	}
	return change(dir, func(keys Set) error {
		switch {
		case keys.Current == nil:
			return writeKey(Current.path(dir), text)
		case sameKey(key, keys.Current), sameKey(key, keys.Next):
			return nil
		case keys.Next != nil:
			if err := copyAside(dir, Next); err != nil {
				return err
			}
		}
		return writeKey(Next.path(dir), text)
	})
}

func readImport(file string) ([]byte, ssh.Signer, error) {
	const (
		maxSize = 64 << 10 // five times the largest RSA key
		hint    = "name a private key file, such as /etc/ssh/ssh_host_ed25519_key"
	)
	f, err := os.Open(file)
	if err != nil {
		return nil, nil, fault.Hint(err, hint)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxSize))
	if err != nil {
		return nil, nil, fault.Hint(err, hint)
	}
	key, err := parseKey(text)
	_, locked := errors.AsType[*ssh.PassphraseMissingError](err)
	if locked {
		return nil, nil, fault.Hint(fmt.Errorf("%s has a passphrase, which a server cannot type", file),
			"remove it from a copy with `ssh-keygen -p -N '' -f COPY`, and import that")
	}
	if err != nil {
		return nil, nil, fault.Hint(fmt.Errorf("%s is not a usable private key: %w", file, err), hint)
	}
	if tooWeak(key.PublicKey()) {
		return nil, nil, fault.Hint(fmt.Errorf("%s is too weak for a host key", file),
			"import an ed25519 or ECDSA key, or an RSA key of %d bits or more", minRSABits)
	}
	return text, key, nil
}

// change runs edit with the folder locked, and returns the keys that it leaves.
// edit is given the zero Set if there is no current key.
func change(dir string, edit func(Set) error) (Set, error) {
	if err := datadir.Make(dir); err != nil {
		return Set{}, unwritable(err, dir)
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return Set{}, unwritable(err, dir)
	}
	defer lock.Close()
	if err := datadir.Adopt(lock.Path()); err != nil {
		return Set{}, unwritable(err, dir)
	}

	keys, err := Load(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Set{}, err
	}
	if err := edit(keys); err != nil {
		return Set{}, err
	}
	return Load(dir)
}

// copyAside copies rather than moves, so that a server never finds the key missing.
func copyAside(dir string, role Role) error {
	text, err := os.ReadFile(role.path(dir))
	if err != nil {
		return unreadable(err, role.path(dir))
	}
	// Named by its content, the copy can only replace its twin.
	sum := sha256.Sum256(text)
	return writeKey(fmt.Sprintf("%s_%x", Retired.path(dir), sum[:8]), text)
}
