package sshapp_test

import (
	"bytes"
	"io"
	"testing"
	"time"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

func TestCommandsShareOneBudgetAndStopWithTheirClients(t *testing.T) {
	t.Parallel()
	gate := admit.New(0, 0)
	gate.Memory = budget.New(60 * budget.MiB) // an address has room for one long replay
	gate.Memory.Patience = time.Millisecond
	srv := rig.Start(t, store.Options{Dir: t.TempDir(), Create: true}, func(c *sshapp.Config) { c.Gate = gate })
	var file bytes.Buffer
	if err := rig.LongestLog().Write(&file); err != nil {
		t.Fatal(err)
	}

	hog := client.Dial(t, srv.Addr)
	session := must(hog.SSH.NewSession())
	session.Stdin = bytes.NewReader(file.Bytes())
	output := must(session.StdoutPipe())
	if err := session.Start("replay - --cast"); err != nil {
		t.Fatal(err)
	}
	must(io.ReadFull(output, make([]byte, 1))) // and no more

	refused := client.Run(t, srv.Addr, "replay -")
	wantIn(t, refused.Stderr, "too busy")
	wantIn(t, client.Run(t, srv.Addr, "whoami").Stdout, "guest")
	hog.Close()
	rig.Eventually(t, "the memory to be given back", func() bool { return gate.Memory.Used() == 0 })

	player := client.Dial(t, srv.Addr).Start("plain")
	player.WaitFor("-->")
	if used := gate.Memory.Used(); used != 0 {
		t.Errorf("a game holds %d bytes of the budget", used)
	}
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestARecordingIsNotDrawnForNobody(t *testing.T) {
	log := rig.LongestLog()
	allocations := testing.AllocsPerRun(1, func() { _ = plain.Cast(brokenPipe{}, log) })
	if allocations > 2*gamelog.MaxEvents { // a frame takes hundreds
		t.Errorf("%.0f allocations after the first write failed", allocations)
	}
}
