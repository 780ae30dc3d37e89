package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	minPassword = 6
	// maxHashes bounds the memory that passwords take at once.
	maxHashes = 4
	// hashBurst is how many passwords a session may have hashed before it is held
	// to one a second, however right they are.
	hashBurst = 10
)

// A PasswordHash is a new password, ready to be stored.
type PasswordHash string

// HashNewPassword is the slow half of changing a password, and may run on any
// goroutine. It is slowed as a guess is, since it costs the server as much.
func (s *Session) HashNewPassword(ctx context.Context, password string) (PasswordHash, error) {
	if utf8.RuneCountInString(password) < minPassword {
		return "", fmt.Errorf("a password needs at least %d characters, so nothing was changed", minPassword)
	}
	s.SlowDown(ctx)
	salt := make([]byte, 16)
	rand.Read(salt)
	hash, err := s.argon(ctx, password, salt, argonCost{kib: 19 << 10, passes: 2, lanes: 1})
	return PasswordHash(hash), err
}

// SetPassword stores the player's new password.
func (s *Session) SetPassword(ctx context.Context, hash PasswordHash) error {
	if err := s.Enrol(ctx); err != nil {
		return err
	}
	if err := s.accounts.store.SetPassword(s.player, string(hash)); err != nil {
		return err
	}
	s.player.PasswordHash, s.player.Throwaway = string(hash), false
	s.Log().Info("password set", "player", s.player.Name)
	return nil
}

// argonCost is stored with each hash, so it can be raised later.
type argonCost struct {
	kib, passes uint32
	lanes       uint8
}

const costFormat = "m=%d,t=%d,p=%d"

func (s *Session) argon(ctx context.Context, password string, salt []byte, cost argonCost) (string, error) {
	if err := s.hashRate.Wait(ctx); err != nil {
		return "", err
	}
	select {
	case s.accounts.hashes <- struct{}{}:
		defer func() { <-s.accounts.hashes }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	// Keyboards differ in how they write an accented letter.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, cost.passes, cost.kib, cost.lanes, 32)
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, cost.kib, cost.passes, cost.lanes, text(salt), text(key)), nil
}

func (s *Session) matches(ctx context.Context, password, hash string) (bool, error) {
	fields := strings.Split(hash, "$")
	if len(fields) != 6 {
		return false, nil
	}
	var cost argonCost
	_, costErr := fmt.Sscanf(fields[3], costFormat, &cost.kib, &cost.passes, &cost.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(fields[4])
	usable := costErr == nil && saltErr == nil && cost.passes > 0 && cost.lanes > 0
	if !usable {
		return false, nil
	}
	again, err := s.argon(ctx, password, salt, cost)
	return subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, err
}
