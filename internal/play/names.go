package play

import (
	"crypto/sha256"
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
		return rand.New(runtimeSource{})
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key))))
}

func generateName(random *rand.Rand) string {
	return fmt.Sprintf("%s-%s-%d", adjectives[random.IntN(len(adjectives))], animals[random.IntN(len(animals))], 10+random.IntN(990))
}
