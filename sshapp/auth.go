package sshapp

import (
	"net"
	"net/netip"
	"strings"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// algorithms leaves out SHA-1. The key exchanges start with ML-KEM, without
// which OpenSSH 10 warns.
var algorithms = func() gossh.Algorithms {
	a := gossh.SupportedAlgorithms()
	a.MACs = []string{gossh.HMACSHA256ETM, gossh.HMACSHA512ETM, gossh.HMACSHA256, gossh.HMACSHA512}
	return a
}()

// authTries lets an agent that is full of keys we cannot use still get a guest in.
const authTries = 32

// noTouch is OpenSSH's name for a security key that signs without being touched.
const noTouch = "no-touch-required"

const guestBanner = "Your last connection did not sign in.\r\n" +
	"To connect without a key, use the login name guest: ssh guest@HOST\r\n"

// An attempt is a login name, as tried from one address.
type attempt struct {
	from netip.Addr
	user string
}

// handshakeConfig does all the signing in. wish's own options cannot let one login
// name through with no key, nor waive a security key's touch.
func (s *Server) handshakeConfig(ctx ssh.Context) *gossh.ServerConfig {
	c := connOf(ctx)
	config := &gossh.ServerConfig{
		Config:                  gossh.Config{KeyExchanges: algorithms.KeyExchanges, Ciphers: algorithms.Ciphers, MACs: algorithms.MACs},
		PublicKeyAuthAlgorithms: algorithms.PublicKeyAuths,
		MaxAuthTries:            authTries,
		NoClientAuth:            true,
	}
	config.NoClientAuthCallback = func(client gossh.ConnMetadata) (*gossh.Permissions, error) {
		return s.onlyGuests(c, client.User())
	}
	config.PublicKeyCallback = func(_ gossh.ConnMetadata, key gossh.PublicKey) (*gossh.Permissions, error) {
		return s.anyKey(c, key)
	}
	config.VerifiedPublicKeyCallback = c.keyProved
	config.PasswordCallback = anyPassword
	config.KeyboardInteractiveCallback = noQuestions
	for _, key := range c.keys.offered {
		config.AddHostKey(withoutSHA1(key))
	}
	return config
}

// onlyGuests answers the method "none". Every client tries that first, so to
// accept it from all would hide every key. Guests need it, because BatchMode
// turns off the other ways in that need no key.
//
// A client in BatchMode with no key leaves as soon as it has this answer, and
// until then looks like any other. A banner for all would be on the standard
// error of every script, so it goes to those who have left in that way before.
func (s *Server) onlyGuests(c *conn, user string) (*gossh.Permissions, error) {
	if isGuest(user) {
		return &gossh.Permissions{}, nil
	}
	c.asked = &attempt{c.source().Addr(), loggable(user)}
	if s.lockedOut.take(*c.asked) {
		return nil, &gossh.BannerError{Err: gossh.ErrNoAuth, Message: guestBanner}
	}
	return nil, gossh.ErrNoAuth
}

func isGuest(user string) bool { return strings.EqualFold(user, "guest") }

// anyKey welcomes every key. It is also called for keys that are only offered,
// so nothing that it notes may say who the client is.
//
// The server cannot tell whether a security key was made to need a touch, so it
// asks for none. An admin's key does need one, unless its line says otherwise.
func (s *Server) anyKey(c *conn, key gossh.PublicKey) (*gossh.Permissions, error) {
	if !strings.HasPrefix(key.Type(), "sk-") {
		return &gossh.Permissions{}, nil
	}
	admin := s.admins.find(fingerprint(key))
	if !admin.listed || admin.noTouch {
		return &gossh.Permissions{Extensions: map[string]string{noTouch: ""}}, nil
	}
	c.touchKey = fingerprint(key)
	if waivesTouch(key) {
		return nil, gossh.ErrNoAuth
	}
	return &gossh.Permissions{}, nil
}

// waivesTouch reports whether a key comes in a certificate that asks for no touch.
// The SSH library would obey it, though anyone can sign one.
func waivesTouch(key gossh.PublicKey) bool {
	cert, ok := key.(*gossh.Certificate)
	if !ok {
		return false
	}
	_, waived := cert.Extensions[noTouch]
	return waived
}

// keyProved is called once the client has signed with a key, which signs it in.
func (c *conn) keyProved(client gossh.ConnMetadata, key gossh.PublicKey, granted *gossh.Permissions, _ string) (*gossh.Permissions, error) {
	if !isGuest(client.User()) {
		c.provedKey = fingerprint(key)
	}
	return granted, nil
}

// noQuestions lets in a client with no key, without a prompt.
func noQuestions(gossh.ConnMetadata, gossh.KeyboardInteractiveChallenge) (*gossh.Permissions, error) {
	return &gossh.Permissions{}, nil
}

// anyPassword lets in a client that knows no other method. It is a guest,
// whatever the password.
func anyPassword(gossh.ConnMetadata, []byte) (*gossh.Permissions, error) {
	return &gossh.Permissions{}, nil
}

// handshakeFailed logs at debug, as scanners fail all day long, and not at all
// for a health check or a connection that said nothing.
func (s *Server) handshakeFailed(wrapped net.Conn, err error) {
	c := wrapped.RemoteAddr().(remote).conn
	if !c.heard.running() || c.checkup || c.closed.Load() {
		return
	}
	if c.touchKey != "" {
		s.config.Log.Warn("an admin's security key did not sign in", "addr", c.source().String(), "key", c.touchKey,
			"hint", "if the key needs no touch, start its line in "+s.config.AdminKeys+" with "+noTouch)
		return
	}
	if c.asked != nil {
		s.lockedOut.add(*c.asked)
	}
	s.config.Log.Debug("handshake failed", "addr", c.source().String(), "err", loggable(err.Error()))
}

// fingerprint looks past a certificate, which anyone can sign, to the key that
// the client had to hold.
func fingerprint(key gossh.PublicKey) string {
	cert, ok := key.(*gossh.Certificate)
	if ok {
		key = cert.Key
	}
	return gossh.FingerprintSHA256(key)
}
