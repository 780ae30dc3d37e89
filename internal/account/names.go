package account

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"example.org/gridmatch/internal/rules"
)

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
func nameSource(key rules.Fingerprint) *rand.Rand {
	if key == "" {
		return rules.Unpredictable()
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key))))
}

func generateName(random *rand.Rand) string {
	return fmt.Sprintf("%s-%s-%d", adjectives[random.IntN(len(adjectives))], animals[random.IntN(len(animals))], 10+random.IntN(990))
}

// GenerateName returns a name such as swift-otter-42, which may be in use.
func GenerateName() string { return generateName(rules.Unpredictable()) }

// freeName returns the caller's login name if they may have it, and otherwise makes one up.
func (a *Accounts) freeName(ctx context.Context, c Caller) (string, error) {
	random := nameSource(c.Key)
	name, err := rules.CheckName(c.Login, c.Admin)
	if err != nil {
		name = generateName(random)
	}
	for {
		err := a.store.CheckNameFree(ctx, name)
		if !nameInUse(err) {
			return name, err
		}
		name = generateName(random)
	}
}

func nameInUse(err error) bool {
	return errors.Is(err, rules.ErrNameTaken) || errors.Is(err, rules.ErrNameTooLike)
}
