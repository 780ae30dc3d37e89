package sshapp_test

import (
	"testing"

	"example.org/gridmatch/internal/testkit/database"
)

func TestMain(m *testing.M) {
	defer database.Stop()
	m.Run()
}
