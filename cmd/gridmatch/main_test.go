package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/database"
)

// TestMain puts this binary on the PATH as "gridmatch", so tests run the real
// program without building it again.
func TestMain(m *testing.M) {
	testscript.Main(withCleanUp{m}, map[string]func(){"gridmatch": main})
}

type withCleanUp struct{ *testing.M }

func (m withCleanUp) Run() int {
	defer browser.Stop()
	return database.Main(m.M)
}
