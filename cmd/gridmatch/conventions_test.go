//go:build unix

package main

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/process"
)

func TestVersionFlag(t *testing.T) {
	t.Parallel()
	flag, cmd := process.Run(t, "--version"), process.Run(t, "version")
	if flag != cmd || flag.Status != 0 || !strings.HasPrefix(flag.Stdout, "gridmatch ") {
		t.Errorf("--version gave %+v, and version %+v", flag, cmd)
	}
}

func TestCompletionForAnUnknownShellIsWrongUsage(t *testing.T) {
	t.Parallel()
	for args, status := range map[string]int{"completion bash": 0, "completion": 0, "completion tcsh": 2, "completion bash extra": 2} {
		got := process.Run(t, strings.Fields(args)...)
		if got.Status != status || (got.Stdout == "") != (status == 2) {
			t.Errorf("%s: got status %d, %.40q and %q", args, got.Status, got.Stdout, got.Stderr)
		}
	}
}

func TestCtrlCEndsACommandThatWaitsForInput(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"solve", "replay", "verify"} {
		cmd := process.Command("--data", t.TempDir(), name, "-")
		input, err := cmd.StdinPipe()
		must(t, err)
		must(t, cmd.Start())
		watchdog := time.AfterFunc(client.Patience, func() { _ = cmd.Process.Kill() })

		// This is more than a pipe holds, so the command has begun to read by its end.
		_, err = io.WriteString(input, strings.Repeat(strings.Repeat(" ", 99)+"\n", 1000))
		must(t, err)
		must(t, cmd.Process.Signal(os.Interrupt))
		err = cmd.Wait()
		if !watchdog.Stop() || err == nil {
			t.Errorf("%s -: after Ctrl+C, got %v", name, err)
		}
	}
}
