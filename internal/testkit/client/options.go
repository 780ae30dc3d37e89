package client

import (
	"crypto/ed25519"
	"net"
	"testing"

	"golang.org/x/crypto/ssh"
)

// An Option changes a connection or a session. One given to Dial holds for all
// the sessions of that connection.
type Option func(*options)

type options struct {
	user string
	keys []ssh.Signer
	dial func(addr string) (net.Conn, error)

	pty           bool
	term          string
	width, height int
	env           [][2]string
	oneScreen     bool
	stdin         string
}

func defaults() options {
	return options{
		user: "player", pty: true, term: "xterm-256color", width: 80, height: 24,
		dial: func(addr string) (net.Conn, error) { return net.DialTimeout("tcp", addr, Patience) },
	}
}

func (o options) with(changes ...Option) options {
	o.env = o.env[:len(o.env):len(o.env)]
	for _, change := range changes {
		change(&o)
	}
	return o
}

// User sets the login name, which is "player" otherwise.
func User(name string) Option { return func(o *options) { o.user = name } }

// Key signs in with the first of these keys. Without it the client has none.
func Key(keys ...ssh.Signer) Option { return func(o *options) { o.keys = keys } }

// Via makes the connection with dial in place of plain TCP.
func Via(dial func(addr string) (net.Conn, error)) Option { return func(o *options) { o.dial = dial } }

// Term asks for a pty with this TERM. Shell and Start have an xterm-256color
// unless told otherwise, and Run has no pty.
func Term(name string) Option { return func(o *options) { o.pty, o.term = true, name } }

// NoPty asks for no pty, as `ssh -T` does.
func NoPty() Option { return func(o *options) { o.pty = false } }

// Window sets the terminal's size, which is 80x24 otherwise.
func Window(width, height int) Option {
	return func(o *options) { o.width, o.height = width, height }
}

// Env sends an environment variable.
func Env(name, value string) Option {
	return func(o *options) { o.env = append(o.env, [2]string{name, value}) }
}

// OneScreen makes a terminal that has no alternate screen, like a real VT100.
func OneScreen() Option { return func(o *options) { o.oneScreen = true } }

// Stdin is the input of a command that is Run.
func Stdin(text string) Option { return func(o *options) { o.stdin = text } }

// NewKey returns a fresh ed25519 key.
func NewKey(t testing.TB) ssh.Signer {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	key, err := ssh.NewSignerFromKey(private)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// What a terminal sends for some keys.
const (
	Enter     = "\r"
	Tab       = "\t"
	Esc       = "\x1b"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	CtrlC     = "\x03"
	CtrlD     = "\x04"
	CtrlY     = "\x19"
	CtrlZ     = "\x1a"
)
