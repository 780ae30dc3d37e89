package database

import (
	"os"
	"syscall"
)

// nobody runs the server when the tests are root, which PostgreSQL refuses to be.
const nobody = 65534

func giveToServer(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(dir, nobody, nobody)
}

// asServer also has the server die with tests that crash.
func asServer() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() == 0 {
		attr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attr
}
