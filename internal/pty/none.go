//go:build !unix

package pty

import (
	"errors"
	"os"
	"os/exec"
)

// Start needs a Unix.
func Start(*exec.Cmd, int, int) (*os.File, error) { return nil, errors.ErrUnsupported }

// Resize needs a Unix.
func Resize(*os.File, int, int) error { return errors.ErrUnsupported }
