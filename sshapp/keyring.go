package sshapp

import (
	"slices"

	gossh "golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/companion"
)

// A keyring is the host keys of one connection.
type keyring struct {
	offered   []gossh.Signer // for the handshake
	announced []gossh.Signer // those, and the keys that will replace them
	rotating  bool
}

// keysFor chooses the host keys for a client.
//
// Some libraries take ECDSA or RSA wherever it is offered, and then reject the
// server because it is the ed25519 key that they know. So companions are offered
// only to a client that needs one, and to OpenSSH, which asks for the type it knows.
func (s *Server) keysFor(client hello) keyring {
	keys := s.config.HostKeys()
	family := func(key gossh.Signer) []gossh.Signer { return []gossh.Signer{key} }
	if client.openSSH || client.rulesOut(keys.Current.PublicKey().Type()) {
		family = s.withCompanions
	}
	ring := keyring{offered: family(keys.Current), rotating: keys.Next != nil}
	ring.announced = ring.offered
	if ring.rotating {
		ring.announced = slices.Concat(ring.offered, family(keys.Next))
	}
	return ring
}

func (s *Server) withCompanions(key gossh.Signer) []gossh.Signer {
	companions, err := companion.Of(key)
	if err != nil {
		s.config.Log.Error("serving only one type of host key", "err", err)
	}
	return append([]gossh.Signer{key}, companions...)
}

// withoutSHA1 stops an RSA key from being offered as ssh-rsa.
func withoutSHA1(key gossh.Signer) gossh.Signer {
	rsa, ok := key.(gossh.AlgorithmSigner)
	if !ok || key.PublicKey().Type() != gossh.KeyAlgoRSA {
		return key
	}
	narrowed, err := gossh.NewSignerWithAlgorithms(rsa, []string{gossh.KeyAlgoRSASHA512, gossh.KeyAlgoRSASHA256})
	if err != nil {
		return key
	}
	return narrowed
}
