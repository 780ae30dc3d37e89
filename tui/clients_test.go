package tui_test

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/sshapp"
)

// An account has no keys, agent or settings but those that a test gives it.
type account struct {
	t    *testing.T
	home string
}

func (a account) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(need.Program(a.t, program), args...)
	cmd.Dir, cmd.Env = a.home, []string{"HOME=" + a.home}
	return cmd
}

// newKey leaves a key in the file "key", by a converter if there is one.
func (a account) newKey(converter []string) {
	_, private, _ := ed25519.GenerateKey(nil)
	text := string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, ""))))
	if converter == nil {
		write(a.t, filepath.Join(a.home, "key"), text)
		return
	}
	write(a.t, filepath.Join(a.home, "openssh-key"), text)
	if output, err := a.command(converter[0], converter[1:]...).CombinedOutput(); err != nil {
		a.t.Fatalf("%v: %s", err, output)
	}
}

func TestRealClients(t *testing.T) {
	t.Parallel()
	hostKey := client.NewKey(t)
	for program, c := range map[string]struct{ args, converter []string }{
		"ssh": {args: []string{"-F", "none", "-o", "IdentityFile=none", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=known", "-p"}},
		"plink": {
			args:      []string{"-batch", "-no-antispoof", "-hostkey", ssh.FingerprintSHA256(hostKey.PublicKey()), "-P"},
			converter: []string{"puttygen", "openssh-key", "-o", "key"},
		},
		"dbclient": {args: []string{"-y", "-y", "-p"}, converter: []string{"dropbearconvert", "openssh", "dropbear", "openssh-key", "key"}},
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			srv := serve(t, func(c *sshapp.Config) { c.HostKeys = func() hostkeys.Set { return hostkeys.Set{Current: hostKey} } })
			host, port, _ := net.SplitHostPort(srv.Addr)
			for _, term := range []string{"xterm-256color", "xterm", "screen", "linux", "putty", "vt100", "dumb"} {
				for _, keyed := range []bool{false, true} {
					t.Run(fmt.Sprintf("%s key=%t", term, keyed), func(t *testing.T) {
						t.Parallel()
						a, args := account{t, t.TempDir()}, slices.Concat(c.args, []string{port})
						// plink takes TERM from its settings.
						write(t, filepath.Join(a.home, ".putty", "sessions", "Default%20Settings"), "TerminalType="+term+"\n")
						if keyed {
							a.newKey(c.converter)
							args = append(args, "-i", "key")
						}
						srv.Deal(opening)
						moveAndLeave(player{client.Exec(t, a.command(program, append(args, term+"@"+host)...), client.Term(term)), t}, term, keyed)
					})
				}
			}
		})
	}
}

func moveAndLeave(p player, term string, keyed bool) {
	p.see("cleared 0 of 48", "1. Enter")
	if term == "dumb" {
		p.enter("ad", "cleared 4 of 48", "2. Enter")
	} else {
		p.press(client.Right+client.Right+client.Right, "ad is a group of 4")
		p.enter("", "2. Enter")
		p.waitBoard(after("ad"))
	}
	p.Line("x")
	if !keyed && term != "dumb" {
		p.see("Sign-in code: ", "any key")
		p.Send(" ")
	}
	if status := p.Wait(); status != 0 || len(p.Modes()) > 0 {
		p.t.Errorf("exit status %d, with modes %q left set", status, p.Modes())
	}
	if keyed {
		p.see("Goodbye, " + term + ". Connect with the same key")
	} else {
		p.see("type login and your code")
	}
}
