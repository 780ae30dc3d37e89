package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"example.org/gridmatch/internal/crockford"
	"example.org/gridmatch/internal/rules"
)

// A Code is a sign-in code of 60 random bits, or "".
type Code string

const codeDigits = 12

// NewCode returns a code that nobody can guess.
func NewCode() Code {
	var random [8]byte
	rand.Read(random[:])
	return formatCode(binary.BigEndian.Uint64(random[:]))
}

func formatCode(n uint64) Code {
	digits := crockford.Format(n, codeDigits)
	return Code(digits[:4] + "-" + digits[4:8] + "-" + digits[8:])
}

// ParseCode reads a code, ignoring case, spaces and dashes.
func ParseCode(text string) (Code, bool) {
	n, ok := crockford.Parse(text, codeDigits)
	return formatCode(n), ok
}

// Hash is fast and has no salt, since a code must be found by its hash and is
// too random to guess.
func (c Code) Hash() rules.CodeHash {
	if c == "" {
		return ""
	}
	return rules.CodeHash(fmt.Sprintf("%x", sha256.Sum256([]byte(c))))
}

// ReplaceCode gives the player a new sign-in code, in place of any other.
func (s *Session) ReplaceCode(ctx context.Context) error {
	if err := s.Enrol(ctx); err != nil {
		return err
	}
	code := NewCode()
	if err := s.accounts.store.SetCode(s.player, code.Hash()); err != nil {
		return err
	}
	s.code = code
	s.Log().Info("new sign-in code", "player", s.player.Name)
	return nil
}
