package play

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/gridmatch/internal/store"
)

// CheckName returns a name as it would be stored, or what is wrong with it.
func CheckName(typed string) (string, error) {
	name := norm.NFC.String(typed)
	runes, marks := []rune(name), 0
	if len(runes) < 2 || len(runes) > 20 {
		return "", fmt.Errorf("a name has 2 to 20 characters, and that has %d", len(runes))
	}
	for i, r := range runes {
		// Many scripts write their vowels as marks, but a pile of them spills over other lines.
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		invisible := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector, unicode.Me)
		switch {
		case strings.ContainsRune("_-.", r):
			if i == 0 || i == len(runes)-1 {
				return "", errors.New("a name starts and ends with a letter or a digit")
			}
		case invisible || !unicode.IsLetter(r) && !unicode.IsDigit(r) && (marks == 0 || marks > 3 || i == 0):
			return "", fmt.Errorf("a name cannot hold %+q: use letters and digits, with _ - . inside", r)
		}
	}
	if store.SameName(name, "guest") {
		return "", errors.New("the name guest is kept for visitors")
	}
	return name, nil
}

var (
	adjectives = strings.Fields(`amber bold brave brisk calm clever cosy deft eager fair fleet gentle glad golden happy
		jolly keen kind lively lucky merry mighty nimble noble proud quick quiet rapid ready sharp silver sunny swift tidy
		vivid warm wise witty young zesty`)
	animals = strings.Fields(`badger bear beaver bison crane deer dingo eagle falcon ferret finch fox gecko hare heron
		ibis koala lark lemur llama lynx marten moose newt otter owl panda puffin quail raven robin seal stoat swan tapir
		tiger trout whale wolf wren`)
)

// nameSource gives one key the same names every time, so that its holder is not
// renamed by each connection before their first move.
func nameSource(key store.Fingerprint) *rand.Rand {
	if key == "" {
		return rand.New(runtimeSource{})
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key))))
}

func generateName(random *rand.Rand) string {
	return fmt.Sprintf("%s-%s-%d", adjectives[random.IntN(len(adjectives))], animals[random.IntN(len(animals))], 10+random.IntN(990))
}
