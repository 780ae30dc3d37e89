package store

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// nameKey is the same for names that differ only in case or Unicode form.
func nameKey(name string) string {
	// PostgreSQL fails on text that no name can match anyway.
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), "\x00", "\ufffd")
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
}

// SameName reports whether two names would belong to one player.
func SameName(a, b string) bool { return nameKey(a) == nameKey(b) }

// A Pattern is a player's name, in which * stands for any text and ? for one
// character. The empty Pattern matches everyone.
type Pattern string

// IsName reports whether the pattern can match one name only.
func (p Pattern) IsName() bool { return p != "" && !strings.ContainsAny(string(p), "*?") }

var toLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, `*`, `%`, `?`, `_`)

// condition tests players.name_key against its one argument.
func (p Pattern) condition() (sql, arg string) {
	if p.IsName() {
		return `name_key = ?`, nameKey(string(p))
	}
	return `name_key LIKE ? ESCAPE '\'`, toLike.Replace(nameKey(string(p)))
}
