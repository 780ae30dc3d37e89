package sshapp

import "sync"

// mostRecent bounds what strangers can make a recent remember.
const mostRecent = 4096

// A recent is a set that starts afresh when it is full. The zero value is empty.
type recent[K comparable] struct {
	mu   sync.Mutex
	keys map[K]bool
}

// add reports whether key is new.
func (r *recent[K]) add(key K) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keys[key] {
		return false
	}
	if r.keys == nil || len(r.keys) == mostRecent {
		r.keys = map[K]bool{}
	}
	r.keys[key] = true
	return true
}

// take removes key, and reports whether it was there.
func (r *recent[K]) take(key K) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.keys[key]
	delete(r.keys, key)
	return found
}
