//go:build unix && !linux

package check

import "os/exec"

// A watch sees nothing here, so a program's prompt and its silence are all that show it to be waiting.
type watch struct{}

func startWatched(cmd *exec.Cmd, _ string) (*watch, error) { return &watch{}, cmd.Start() }

func (*watch) unread() bool  { return false }
func (*watch) reading() bool { return false }
func (*watch) usage() usage  { return usage{} }
func (*watch) sweep()        {}
