package sshapp_test

import (
	"testing"

	"example.org/gridmatch/internal/testkit/database"
)

func TestMain(m *testing.M) { database.Main(m) }
