package client

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"example.org/gridmatch/internal/pty"
)

// A program is the link of a process on this machine.
type program struct {
	*os.File
	process *os.Process
}

// Exec runs a program, such as a real SSH client, on a pty of the emulator's.
// The end of the test kills it.
func Exec(t testing.TB, cmd *exec.Cmd, opts ...Option) *Session {
	t.Helper()
	o := defaults().with(opts...)
	cmd.Env = append(cmd.Env, "TERM="+o.term)
	for _, variable := range o.env {
		cmd.Env = append(cmd.Env, variable[0]+"="+variable[1])
	}
	file, err := pty.Start(cmd, o.width, o.height)
	if err != nil {
		t.Fatalf("starting %s: %v", cmd, err)
	}
	s := newSession(t, o, program{file, cmd.Process})
	go func() {
		_, _ = io.Copy(stream{s, &s.stdout}, file) // a pty ends with an error
		_ = cmd.Wait()                             // the status is read below
		s.status = cmd.ProcessState.ExitCode()
		s.end()
	}()
	t.Cleanup(func() {
		s.Drop()
		<-s.done
		s.Close()
	})
	return s
}

func (p program) CloseWrite() error {
	_, err := p.WriteString(CtrlD)
	return err
}

func (p program) resize(width, height int) error { return pty.Resize(p.File, width, height) }

func (p program) drop() { _ = p.process.Kill() }
