//go:build unix

package main

import (
	"strings"
	"testing"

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
