package play

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"example.org/gridmatch/internal/crockford"
	"example.org/gridmatch/internal/rules"
)

// A code is a sign-in code of 60 random bits, or "".
type code string

const codeDigits = 12

func newCode() code {
	var random [8]byte
	rand.Read(random[:])
	return formatCode(binary.BigEndian.Uint64(random[:]))
}

func formatCode(n uint64) code {
	digits := crockford.Format(n, codeDigits)
	return code(digits[:4] + "-" + digits[4:8] + "-" + digits[8:])
}

func parseCode(text string) (code, bool) {
	n, ok := crockford.Parse(text, codeDigits)
	return formatCode(n), ok
}

// hash is fast and has no salt, since a code must be found by its hash and is
// too random to guess.
func (c code) hash() rules.CodeHash {
	if c == "" {
		return ""
	}
	return rules.CodeHash(fmt.Sprintf("%x", sha256.Sum256([]byte(c))))
}

func (c code) line() string {
	if c == "" {
		return ""
	}
	return "Sign-in code: " + string(c)
}

// Restore gives a player who is locked out a new sign-in code, and returns the
// line that shows it.
func (h *Hub) Restore(player rules.PlayerID) (string, error) {
	c := newCode()
	return c.line(), h.store.Restore(player, c.hash())
}

// maxHashes bounds the memory that passwords take at once.
const maxHashes = 4

// argonCost is stored with each hash, so it can be raised later.
type argonCost struct {
	kib, passes uint32
	lanes       uint8
}

const costFormat = "m=%d,t=%d,p=%d"

func (h *Hub) argon(ctx context.Context, password string, salt []byte, cost argonCost) (string, error) {
	select {
	case h.hashes <- struct{}{}:
		defer func() { <-h.hashes }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	// Keyboards differ in how they write an accented letter.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, cost.passes, cost.kib, cost.lanes, 32)
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, cost.kib, cost.passes, cost.lanes, text(salt), text(key)), nil
}

func (h *Hub) hashPassword(ctx context.Context, password string) (string, error) {
	salt := make([]byte, 16)
	rand.Read(salt)
	return h.argon(ctx, password, salt, argonCost{kib: 19 << 10, passes: 2, lanes: 1})
}

func (h *Hub) matches(ctx context.Context, password, hash string) (bool, error) {
	fields := strings.Split(hash, "$")
	if len(fields) != 6 {
		return false, nil
	}
	var cost argonCost
	_, costErr := fmt.Sscanf(fields[3], costFormat, &cost.kib, &cost.passes, &cost.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(fields[4])
	if usable := costErr == nil && saltErr == nil && cost.passes > 0 && cost.lanes > 0; !usable {
		return false, nil
	}
	again, err := h.argon(ctx, password, salt, cost)
	return subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, err
}
