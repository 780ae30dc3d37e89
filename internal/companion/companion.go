// Package companion works out host keys of the older types from a server's own
// key, for clients that cannot use that key's type.
package companion

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
	"sync"

	"filippo.io/keygen"
	"golang.org/x/crypto/ssh"
)

// Of returns a key's companions: ECDSA and RSA for an ed25519 key, and RSA for an
// ECDSA key. An RSA key has none, and nor has a key that NewSigner did not make.
//
// Companions are worked out from key, and are the same every time. So they need
// no files, and follow key through a rotation, a backup or a copy to another
// server. The first call for a key takes about a second.
func Of(key ssh.Signer) ([]ssh.Signer, error) {
	loaded, ok := key.(*loadedKey)
	if !ok {
		return nil, nil
	}
	return loaded.companions()
}

// A loadedKey is a key from a file, which remembers its companions.
type loadedKey struct {
	ssh.MultiAlgorithmSigner
	companions func() ([]ssh.Signer, error)
}

// NewSigner is ssh.NewSignerFromKey for a key that is to have companions.
func NewSigner(private any) (ssh.Signer, error) {
	signer, err := ssh.NewSignerFromKey(private)
	if err != nil {
		return nil, err
	}
	full, ok := signer.(ssh.MultiAlgorithmSigner)
	if !ok {
		return signer, nil
	}
	return &loadedKey{full, sync.OnceValues(func() ([]ssh.Signer, error) { return derive(private) })}, nil
}

// A recipe makes one type of companion. Clients have stored what these make, so
// a label or a size must never change.
type recipe struct {
	label string
	make  func(seed []byte) (private any, err error)
}

var (
	ecdsaRecipe = recipe{"gridmatch host key ecdsa-p256", func(seed []byte) (any, error) { return keygen.ECDSA(elliptic.P256(), seed) }}
	rsaRecipe   = recipe{"gridmatch host key rsa-3072", func(seed []byte) (any, error) { return keygen.RSA(3072, seed) }}
)

func derive(private any) ([]ssh.Signer, error) {
	switch key := private.(type) {
	case *ed25519.PrivateKey: // from an OpenSSH file
		return derive(*key)
	case ed25519.PrivateKey:
		return makeKeys(key.Seed(), ecdsaRecipe, rsaRecipe)
	case *ecdsa.PrivateKey:
		secret, err := key.Bytes()
		if err != nil {
			return nil, err
		}
		return makeKeys(secret, rsaRecipe)
	}
	return nil, nil
}

// makeKeys makes a key by each recipe. No companion reveals the secret.
func makeKeys(secret []byte, recipes ...recipe) (keys []ssh.Signer, err error) {
	for _, r := range recipes {
		seed, err := hkdf.Key(sha256.New, secret, nil, r.label, sha256.Size)
		if err != nil {
			return nil, err
		}
		private, err := r.make(seed)
		if err != nil {
			return nil, fmt.Errorf("making a companion host key: %w", err)
		}
		key, err := ssh.NewSignerFromKey(private)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}
