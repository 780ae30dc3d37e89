package rules

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"
)

// LongestName is the most characters that a name may have.
const LongestName = 32

// NameKey is the same for names that differ only in case or Unicode form.
func NameKey(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r == 0 || r > unicode.MaxASCII }) {
		return strings.ToLower(name) // which is the same, and much quicker
	}
	// PostgreSQL fails on text that no name can match anyway.
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), "\x00", "\ufffd")
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
}

// SameName reports whether two names would belong to one player.
func SameName(a, b string) bool { return NameKey(a) == NameKey(b) }

// Looks returns what a name can be mistaken for, as written and in lower case.
// These are the skeletons of Unicode Technical Standard 39. Each is taken both
// before and after NFKC, which turns a wide t into t but a c-shaped sigma into ς.
func Looks(name string) []string {
	var looks []string
	for _, form := range []string{name, confusables.Skeleton(name), NameKey(name), confusables.Skeleton(strings.ToLower(name))} {
		look := NameKey(confusables.Skeleton(norm.NFKC.String(form)))
		if !slices.Contains(looks, look) {
			looks = append(looks, look)
		}
	}
	return looks
}

// lookAlike reports whether one name could pass for another.
func lookAlike(a, b string) bool {
	looks := Looks(b)
	return slices.ContainsFunc(Looks(a), func(look string) bool { return slices.Contains(looks, look) })
}

// staffLooks are those of the names that only an admin may give.
var staffLooks = func() (looks []string) {
	for name := range strings.FieldsSeq(`admin admins administrator root ta instructor teacher professor lecturer
		tutor staff system server moderator operator sysop sysadmin support gridmatch`) {
		// In capitals, I passes for l, and M no longer for rn.
		looks = slices.Concat(looks, Looks(name), Looks(strings.ToUpper(name)), Looks(strings.ToUpper(name[:1])+name[1:]))
	}
	return looks
}()

// CheckName returns a name as it would be stored, or what is wrong with it.
// Only an admin may give a name that looks like the staff's.
func CheckName(typed string, byAdmin bool) (string, error) {
	name := norm.NFC.String(typed)
	if err := checkCharacters([]rune(name)); err != nil {
		return "", err
	}
	if lookAlike(name, "guest") {
		return "", errors.New("the name guest, and any that looks too like it, is kept for visitors")
	}
	likeStaff := slices.ContainsFunc(Looks(name), func(look string) bool { return slices.Contains(staffLooks, look) })
	if likeStaff && !byAdmin {
		return "", fmt.Errorf("the name %s is reserved for staff: only an admin can give it", name)
	}
	return name, nil
}

func checkCharacters(name []rune) error {
	if len(name) < 2 || len(name) > LongestName {
		return fmt.Errorf("a name has 2 to %d characters, and that has %d", LongestName, len(name))
	}
	// Many scripts write their vowels as marks, but a pile of them spills over other lines.
	const mostMarks = 3
	marks := 0
	for i, r := range name {
		marks++
		if !unicode.IsMark(r) {
			marks = 0
		}
		invisible := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector, unicode.Me)
		usefulMark := marks > 0 && marks <= mostMarks && i > 0
		switch {
		case strings.ContainsRune("_-.", r):
			if i == 0 || i == len(name)-1 {
				return errors.New("a name starts and ends with a letter or a digit")
			}
		case invisible || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !usefulMark:
			return fmt.Errorf("a name cannot hold %s: use letters and digits, with _ - . inside", NameCharacter(r))
		}
	}
	return nil
}

// NameCharacter says which character r is, for a reader who may not be able to see it.
func NameCharacter(r rune) string {
	name := strings.ToLower(runenames.Name(r))
	switch {
	case r == utf8.RuneError:
		return "a byte that is not UTF-8"
	case unicode.IsControl(r):
		return fmt.Sprintf("a control character (%U)", r)
	case name == "" || name[0] == '<':
		return fmt.Sprintf("the character %U", r)
	case r < utf8.RuneSelf:
		return fmt.Sprintf("the %s character", name)
	}
	return fmt.Sprintf("the %s character (%U)", name, r)
}

// A Pattern is a player's name, in which * stands for any text and ? for one
// character. The empty Pattern matches everyone.
type Pattern string

// IsName reports whether the pattern can match one name only.
func (p Pattern) IsName() bool { return p != "" && !strings.ContainsAny(string(p), "*?") }

var escapeForMatch = strings.NewReplacer(`\`, `\\`, `[`, `\[`)

// Matcher returns a test of names against the pattern.
func (p Pattern) Matcher() func(name string) bool {
	if p == "" {
		return func(string) bool { return true }
	}
	glob := escapeForMatch.Replace(NameKey(string(p)))
	return func(name string) bool {
		matched, _ := path.Match(glob, NameKey(name)) // the escapes leave no syntax to get wrong
		return matched
	}
}
