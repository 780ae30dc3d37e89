//go:build unix

// Package pty opens pseudo-terminals.
package pty

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Resize sets the size of the terminal at either end.
func Resize(end *os.File, cols, rows int) error {
	return unix.IoctlSetWinsize(int(end.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
}

// Attach has a command start in a session of its own, with a terminal for all its input and output.
func Attach(cmd *exec.Cmd, tty *os.File) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// Start runs a command on a new terminal of some size, and returns the other end.
func Start(cmd *exec.Cmd, cols, rows int) (*os.File, error) {
	master, tty, err := Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	Attach(cmd, tty)
	if err = Resize(master, cols, rows); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	return master, nil
}
