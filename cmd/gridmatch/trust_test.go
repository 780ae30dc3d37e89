package main

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

// hostKeyOf returns the fingerprint of the key that a server proves.
func hostKeyOf(t *testing.T, server *process.Server, algorithm string) (fingerprint string) {
	t.Helper()
	conn, err := ssh.Dial("tcp", server.Addr, &ssh.ClientConfig{
		User: "guest", HostKeyAlgorithms: []string{algorithm},
		HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
			fingerprint = ssh.FingerprintSHA256(key)
			return nil
		},
	})
	must(t, err)
	conn.Close()
	return fingerprint
}

func TestAClusterSwitchesKeysTogether(t *testing.T) {
	t.Parallel()
	one := newSite(t, database.Postgres(t))
	two := newSite(t, store.Options{Dir: t.TempDir(), URL: one.URL})
	servers := []*process.Server{one.serve(), two.serve()}
	wantEverywhere := func(key ssh.Signer) {
		t.Helper()
		for _, server := range servers {
			rig.Eventually(t, "a server to use the key", func() bool {
				return hostKeyOf(t, server, ssh.KeyAlgoED25519) == fingerprintOf(key)
			})
		}
	}
	if a, b := hostKeyOf(t, servers[0], ssh.KeyAlgoECDSA256), hostKeyOf(t, servers[1], ssh.KeyAlgoECDSA256); a != b {
		t.Errorf("the servers' ECDSA keys differ: %s and %s", a, b)
	}

	keys, err := hostkeys.Rotate(filepath.Join(one.Dir, "hostkeys"))
	must(t, err)
	two.host("hostkeys", "import", filepath.Join(one.Dir, "hostkeys", "next_key"))
	wantEverywhere(keys.Current)

	one.host("hostkeys", "retire")
	wantEverywhere(keys.Next)
	servers[1].Crash()
	servers[1] = two.serve()
	wantEverywhere(keys.Next)
	contains(t, servers[1].Output(), "run `gridmatch hostkeys retire` here too")

	two.host("hostkeys", "retire")
	wantEverywhere(keys.Next)
	for _, s := range []site{one, two} {
		contains(t, s.host("hostkeys", "list"), "retired  ssh-ed25519  "+fingerprintOf(keys.Current))
	}
}

func TestABadRetiredKeyDoesNotStopTheStart(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.SQLite(t))
	s.host("hostkeys", "rotate")
	s.host("hostkeys", "retire")
	s.serve().Crash()
	retired, err := filepath.Glob(filepath.Join(s.Dir, "hostkeys", "retired_key_*"))
	must(t, err)
	must(t, os.Truncate(retired[0], 10))

	if key := hostKeyOf(t, s.serve(), ssh.KeyAlgoED25519); key == fingerprintOf(signer("host")) {
		t.Error("the server went back to the retired key")
	}
	if list := process.Run(t, s.flags("hostkeys", "list")...); !strings.Contains(list.Stderr, "is damaged") {
		t.Errorf("the list does not report it: %+v", list)
	}
}
