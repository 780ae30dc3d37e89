package rules

import "math/rand/v2"

// Unpredictable returns the runtime's own generator: ChaCha8, seeded by the
// system, so that no board or name can be predicted from others.
func Unpredictable() *rand.Rand { return rand.New(runtimeSource{}) }

type runtimeSource struct{}

func (runtimeSource) Uint64() uint64 { return rand.Uint64() }
