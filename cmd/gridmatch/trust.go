package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/singleflight"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/store"
)

// agreePatience is the longest that a database in trouble holds up a handshake.
const agreePatience = time.Second

// trustedKeys returns the host keys for each connection. It refuses to go on
// without the key that this store's players know, since a new one would look
// like an attack to every one of them.
func trustedKeys(ctx context.Context, s *store.Store, dir string, acceptNew bool, logger *slog.Logger) (func() hostkeys.Set, error) {
	known, err := s.Setting(ctx, store.HostKey)
	if err != nil {
		return nil, err
	}
	if err := ensureKey(known, dir, acceptNew); err != nil {
		return nil, err
	}
	folder, err := hostkeys.Follow(dir, func(err error) { logger.Error("keeping the host keys as they were", "err", err) })
	if err != nil {
		return nil, err
	}
	if known == "" {
		// Another server may be starting at this moment.
		ours := fingerprintOf(folder().Current)
		known, err = s.SetOnce(store.HostKey, ours)
		if err != nil {
			return nil, err
		}
		if known != ours {
			return nil, missingKey(known, dir, true)
		}
	}
	k := &keyAgreement{store: s, folder: folder, log: logger}
	k.recorded.Store(&known)
	if err := k.agree(ctx); err != nil {
		return nil, err
	}
	logger.Info("host key", "fingerprint", *k.recorded.Load())
	return func() hostkeys.Set { return k.keys(ctx) }, nil
}

// ensureKey checks that the folder has the key that players know, or else makes
// a key if it may.
func ensureKey(known, dir string, acceptNew bool) error {
	// A retired key that cannot be read matters only if it is the one wanted.
	inUse, err := hostkeys.Load(dir)
	if err == nil && (known == "" || known == fingerprintOf(inUse.Current) || known == fingerprintOf(inUse.Next)) {
		return nil
	}
	all, err := hostkeys.List(dir)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(all, func(k hostkeys.Key) bool { return k.Fingerprint() == known }):
		return nil
	case known != "" && !acceptNew:
		return missingKey(known, dir, len(all) > 0)
	}
	_, err = hostkeys.Create(dir)
	return err
}

// A keyAgreement makes all the servers of one store switch keys together.
// OpenSSH forgets the old key as soon as one server stops listing it, and would
// warn at any other that still used it.
type keyAgreement struct {
	store  *store.Store
	folder func() hostkeys.Set
	log    *slog.Logger

	recorded atomic.Pointer[string] // the store's fingerprint, as last read or written
	asking   singleflight.Group
}

// keys returns the keys for a connection. It asks the store only during a rotation.
func (k *keyAgreement) keys(ctx context.Context) hostkeys.Set {
	keys, settled := k.present()
	if settled {
		return keys
	}
	agreed := k.asking.DoChan("", func() (any, error) {
		if err := k.agree(ctx); err != nil && ctx.Err() == nil {
			k.log.Warn("cannot compare the host key with the database's", "err", err)
		}
		return nil, nil
	})
	select {
	case <-agreed:
	case <-time.After(agreePatience):
	}
	keys, _ = k.present()
	return keys
}

// present returns the keys to use, and whether the store has nothing to add.
func (k *keyAgreement) present() (keys hostkeys.Set, settled bool) {
	keys = k.folder()
	recorded := *k.recorded.Load()
	if recorded == fingerprintOf(keys.Next) {
		return hostkeys.Set{Current: keys.Next}, true
	}
	return keys, keys.Next == nil && recorded == fingerprintOf(keys.Current)
}

// agree follows a `hostkeys retire` on another server, or records one on this.
func (k *keyAgreement) agree(ctx context.Context) error {
	recorded, err := k.store.Setting(ctx, store.HostKey)
	if err != nil {
		return err
	}
	keys := k.folder()
	current := fingerprintOf(keys.Current)
	switch {
	case recorded == current:
	case keys.Next != nil && recorded == fingerprintOf(keys.Next):
		k.log.Warn("using the next host key, as another server does: run `gridmatch hostkeys retire` here too", "fingerprint", recorded)
	case recorded != *k.recorded.Load():
		// To record ours would undo the other server's change.
		return missingKey(recorded, "this server's folder", true)
	default:
		if err := k.store.Set(store.HostKey, current); err != nil {
			return err
		}
		recorded = current
	}
	k.recorded.Store(&recorded)
	return nil
}

// fingerprintOf returns "" for no key.
func fingerprintOf(key ssh.Signer) string {
	if key == nil {
		return ""
	}
	return ssh.FingerprintSHA256(key.PublicKey())
}

func missingKey(known, dir string, hasOthers bool) error {
	err := fmt.Errorf("the host key that players know, %s, is not in %s", known, dir)
	if hasOthers {
		err = fmt.Errorf("the host key in %s differs from the one that players know, %s", dir, known)
	}
	return fault.Hint(err, "copy that folder from a backup or from another of these servers; "+
		"if the key is lost for good, start once with --new-host-key, and every player's ssh will warn")
}
