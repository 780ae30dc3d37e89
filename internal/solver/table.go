package solver

import "slices"

// A table remembers positions. It stores and compares them whole, so it may
// forget one, which costs time, but it never mistakes one for another.
type table struct {
	stride int      // words per slot
	slots  int      // a power of two
	added  int      // since the table last grew
	keys   []uint64 // each slot's position, packed
}

const (
	firstSlots    = 1 << 9
	maxTableWords = 4 << 20
)

// reset empties the table, for positions with up to so many columns.
func (t *table) reset(cols int) {
	t.stride = 2 * ((cols + words - 1) / words)
	t.resize(firstSlots)
}

func (t *table) resize(slots int) {
	t.slots, t.added = slots, 0
	t.keys = slices.Grow(t.keys[:0], slots*t.stride)[:slots*t.stride]
	clear(t.keys)
}

func (t *table) slot(hash uint64) []uint64 {
	return t.keys[int(hash&uint64(t.slots-1))*t.stride:][:t.stride]
}

// has never matches an empty slot, since a packed word has its height marks.
func (t *table) has(p *position, hash uint64) bool {
	key := t.slot(hash)
	var differ uint64
	for w := range len(key) / 2 {
		low, high := p.packed(w)
		differ |= (key[2*w] ^ low) | (key[2*w+1] ^ high)
	}
	return differ == 0
}

func (t *table) add(p *position, hash uint64) {
	if t.added++; t.added > 2*t.slots && 4*len(t.keys) <= maxTableWords {
		t.resize(4 * t.slots)
	}
	key := t.slot(hash)
	for w := range len(key) / 2 {
		key[2*w], key[2*w+1] = p.packed(w)
	}
}
