//go:build !linux

package database

import "syscall"

func giveToServer(string) error { return nil }

func asServer() *syscall.SysProcAttr { return nil }
