package sshapp_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/sshapp"
)

// serveWithin starts a server whose budget leaves one address a third of size.
func serveWithin(t *testing.T, size int, patience time.Duration) (*server, *budget.Budget) {
	gate := admit.New(0, 0)
	gate.Memory = budget.New(size)
	gate.Memory.Patience = patience
	return serve(t, sshapp.Config{Gate: gate}), gate.Memory
}

func openIdleChannel(t *testing.T, srv *server) ssh.Channel {
	channel, requests, err := srv.dial().SSH.OpenChannel("session", nil)
	if err != nil {
		t.Fatal(err)
	}
	go ssh.DiscardRequests(requests)
	return channel
}

func TestUnreadInputComesOutOfTheBudget(t *testing.T) {
	t.Parallel()
	srv, memory := serveWithin(t, 3*budget.MiB, time.Millisecond)
	player := srv.play()

	first := openIdleChannel(t, srv)
	must(first.Write(make([]byte, 700*budget.KiB)))
	eventually(t, "the input to be counted", func() bool { return memory.Used() > 600*budget.KiB })
	_, _ = openIdleChannel(t, srv).Stderr().Write(make([]byte, 700*budget.KiB)) // it is cut off
	srv.waitForRefusal(sshapp.RefusedMemory)

	player.Send("k")
	player.WaitFor("keys: [k]")
	first.Close()
	eventually(t, "the budget to be given back", func() bool { return memory.Used() == 0 })
}

func TestAFileLargerThanTheBudgetIsRead(t *testing.T) {
	t.Parallel()
	srv, _ := serveWithin(t, 3*budget.MiB, time.Minute)
	session := must(srv.dial().SSH.NewSession())
	session.Stdin = bytes.NewReader(make([]byte, 5_000_000))
	if got := strings.TrimSpace(string(must(session.Output("count")))); !strings.HasPrefix(got, "5000000") {
		t.Errorf("the session read %q", got)
	}
}
