package main

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"charm.land/log/v2"
	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/store"
)

// trustedKeys returns the host keys for each connection. It refuses to go on
// without the key that this store's players know, since a new one would look
// like an attack to every one of them.
func trustedKeys(ctx context.Context, s *store.Store, dir string, acceptNew bool, logger *log.Logger) (func() hostkeys.Set, error) {
	known, err := s.Setting(ctx, store.HostKey)
	if err != nil {
		return nil, err
	}
	keys, err := hostkeys.List(dir)
	if err != nil {
		return nil, err
	}
	found := slices.IndexFunc(keys, func(k hostkeys.Key) bool { return k.Fingerprint() == known })
	switch {
	case known == "" || found < 0 && acceptNew:
		if _, err := hostkeys.Create(dir); err != nil {
			return nil, err
		}
	case found < 0:
		return nil, missingKey(known, dir, len(keys) > 0)
	}
	follow, err := hostkeys.Follow(dir, func(err error) { logger.Error("keeping the host keys as they were", "err", err) })
	if err != nil {
		return nil, err
	}
	current := func() string { return ssh.FingerprintSHA256(follow().Current.PublicKey()) }
	switch {
	case known == "": // another server may be starting at this moment
		if known, err = s.SetOnce(store.HostKey, current()); err == nil && known != current() {
			err = missingKey(known, dir, true)
		}
	case found >= 0 && keys[found].Role == hostkeys.Next:
		logger.Warn("this server's host key differs from the others': run `gridmatch hostkeys retire` here too", "theirs", known, "ours", current())
	case known != current():
		err = s.Set(store.HostKey, current())
	}
	var served atomic.Value
	served.Store(current())
	return func() hostkeys.Set {
		if now := current(); served.Swap(now) != now { // `hostkeys retire` has run
			if err := s.Set(store.HostKey, now); err != nil {
				logger.Error("the new host key was not recorded", "err", err)
			}
		}
		return follow()
	}, err
}

func missingKey(known, dir string, hasOthers bool) error {
	err := fmt.Errorf("the host key that players know, %s, is not in %s", known, dir)
	if hasOthers {
		err = fmt.Errorf("the host key in %s differs from the one that players know, %s", dir, known)
	}
	return fault.Hint(err, "copy that folder from a backup or from another of these servers; "+
		"if the key is lost for good, start once with --new-host-key, and every player's ssh will warn")
}
