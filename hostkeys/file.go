package hostkeys

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/companion"
	"example.org/gridmatch/internal/datadir"
	"example.org/gridmatch/internal/fault"
)

// Windows controls access by other means, and makes up the mode bits.
const hasModes = runtime.GOOS != "windows"

const minRSABits = 2048

// checkFolder refuses a folder in which any user could swap a key.
func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	if err == nil && hasModes && info.Mode()&0o002 != 0 && info.Mode()&fs.ModeSticky == 0 {
		return fault.Hint(fmt.Errorf("any user can change the host keys in %s (mode %04o)", dir, info.Mode().Perm()),
			"run `chmod 700 %s`", dir)
	}
	return nil // reading a key reports a folder that is missing or closed to us
}

func readKey(path string) (ssh.Signer, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(err, path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(err, path)
	}
	if hasModes && info.Mode()&0o077 != 0 {
		return nil, fault.Hint(fmt.Errorf("host key %s is open to other users (mode %04o)", path, info.Mode().Perm()),
			"run `chmod 600 %s`", path)
	}
	key, err := parseKey(text)
	if err != nil {
		return nil, fault.Hint(fmt.Errorf("host key %s is damaged: %w", path, err),
			"restore it from a backup, or move it out of the folder if it is lost for good")
	}
	return key, nil
}

func parseKey(text []byte) (ssh.Signer, error) {
	private, err := ssh.ParseRawPrivateKey(text)
	if err != nil {
		return nil, err
	}
	key, err := companion.NewSigner(private)
	if err != nil {
		return nil, err
	}
	// The file has no checksum: a changed byte can parse, and then fail every handshake.
	probe := []byte("gridmatch")
	signature, err := key.Sign(rand.Reader, probe)
	if err != nil || key.PublicKey().Verify(probe, signature) != nil {
		return nil, errors.New("its private and public halves do not match")
	}
	return key, nil
}

// tooWeak reports whether current clients would refuse the key.
func tooWeak(key ssh.PublicKey) bool {
	wrapper, ok := key.(ssh.CryptoPublicKey)
	if ok {
		public, ok := wrapper.CryptoPublicKey().(*rsa.PublicKey)
		if ok {
			return public.N.BitLen() < minRSABits
		}
	}
	return key.Type() == "ssh-dss"
}

func sameKey(a, b ssh.Signer) bool {
	return a != nil && b != nil && bytes.Equal(a.PublicKey().Marshal(), b.PublicKey().Marshal())
}

func writeNewKey(path string) error {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(private, "gridmatch")
	if err != nil {
		return err
	}
	return writeKey(path, pem.EncodeToMemory(block))
}

// writeKey puts a whole file at path or nothing, even across a power cut.
func writeKey(path string, text []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-*") // mode 0600
	if err != nil {
		return unwritable(err, filepath.Dir(path))
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(text)
	if err := errors.Join(err, datadir.Adopt(temp.Name()), temp.Sync(), temp.Close()); err != nil {
		return unwritable(err, filepath.Dir(path))
	}
	return rename(temp.Name(), path)
}

func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return unwritable(err, filepath.Dir(to))
	}
	dir, err := os.Open(filepath.Dir(to))
	if err == nil {
		defer dir.Close()
		_ = dir.Sync() // not every system can sync a folder
	}
	return nil
}

func unwritable(err error, dir string) error {
	return fault.Hint(fmt.Errorf("cannot write the host keys: %w", err),
		"see that this user can write to %s, or name another folder with --host-keys", dir)
}
