package solver

import "slices"

// A table remembers positions. It stores and compares them whole, so it may
// forget one, which costs time, but it never mistakes one for another.
type table struct {
	stride int      // words per slot
	added  int      // since the table last grew
	keys   []uint64 // each slot's position, packed
	// A byte of each slot's hash, or zero for an empty slot. Tags fit in the
	// processor's cache, so most misses never touch a key.
	tags []uint8
	// staySmall is for a crowded server. Whoever allocates megabytes while Go is
	// collecting garbage must help it at once, and holds a core for 70 ms to do so.
	staySmall bool
}

const (
	firstSlots     = 1 << 9
	maxTableWords  = 4 << 20
	keptTableWords = 1 << 18 // the most that is kept from one search for the next
)

// reset empties the table, for positions with up to so many columns.
func (t *table) reset(cols int) {
	t.stride = 2 * ((cols*lane + 63) / 64)
	t.resize(firstSlots)
}

func (t *table) resize(slots int) {
	t.added = 0
	t.keys = slices.Grow(t.keys[:0], slots*t.stride)[:slots*t.stride]
	t.tags = slices.Grow(t.tags[:0], slots)[:slots]
	clear(t.tags)
}

func (t *table) mostWords() int {
	if t.staySmall {
		return keptTableWords
	}
	return maxTableWords
}

func (t *table) locate(hash uint64) (slot int, tag uint8) {
	return int(hash & uint64(len(t.tags)-1)), max(1, uint8(hash>>56))
}

func (t *table) has(p *position, hash uint64) bool {
	slot, tag := t.locate(hash)
	if t.tags[slot] != tag {
		return false
	}
	key := t.keys[slot*t.stride:][:t.stride]
	var differ uint64
	for w := range len(key) / 2 {
		low, high := p.packed(w)
		differ |= (key[2*w] ^ low) | (key[2*w+1] ^ high)
	}
	return differ == 0
}

func (t *table) add(p *position, hash uint64) {
	t.added++
	if t.added > len(t.tags) && 4*len(t.keys) <= t.mostWords() {
		t.resize(4 * len(t.tags))
	}
	slot, tag := t.locate(hash)
	t.tags[slot] = tag
	key := t.keys[slot*t.stride:][:t.stride]
	for w := range len(key) / 2 {
		key[2*w], key[2*w+1] = p.packed(w)
	}
}
