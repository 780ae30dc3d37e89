// Package booted is a long test of the Debian package and docs/deploy.md, on a
// Debian host that it boots under QEMU. Run it as root:
//
//	go test ./internal/booted -booted -v -timeout 1h
package booted
