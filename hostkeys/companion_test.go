//go:build unix

package hostkeys_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/companion"
)

// Clients store these keys, so the fingerprints must be the same in every release.
func TestCompanionsNeverChange(t *testing.T) {
	t.Parallel()
	secret := []byte(strings.Repeat("gridmatch", 4))[:32]
	ecdsaKey, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), secret)
	must(t, err)
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	for _, tt := range []struct {
		key  any
		want []string
	}{
		{ed25519.NewKeyFromSeed(secret), []string{
			"ecdsa-sha2-nistp256 SHA256:46rYqOjERCtr+ygwfY5MwfJaKB64cccWg+kmqnzKWuw",
			"ssh-rsa SHA256:95iZSCZ599Ce+zdKzLftmCUvhTzkLqUdpD2rYvlIjaY",
		}},
		{ecdsaKey, []string{"ssh-rsa SHA256:95iZSCZ599Ce+zdKzLftmCUvhTzkLqUdpD2rYvlIjaY"}},
		{rsaKey, nil},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "current_key"), keyText(t, tt.key), 0o600))
		companions, err := companion.Of(do(t, hostkeys.Load, dir).Current)
		must(t, err)
		var got []string
		for _, key := range companions {
			got = append(got, key.PublicKey().Type()+" "+fingerprint(key))
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%T: got %q, want %q", tt.key, got, tt.want)
		}
	}
}
