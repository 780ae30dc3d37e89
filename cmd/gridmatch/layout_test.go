package main

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A type with more methods than this is doing the work of several. The store
// is let off, since it has one for each statement.
const mostMethods = 50

func TestNoTypeDoesEverything(t *testing.T) {
	receiver := regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)`)
	methods := map[string]int{}
	must(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		dir := filepath.Dir(path)
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Base(dir) == "store" {
			return err
		}
		for _, found := range receiver.FindAllSubmatch(read(t, path), -1) {
			methods[filepath.Base(dir)+"."+string(found[1])]++
		}
		return nil
	}))
	if methods["play.Visit"] == 0 {
		t.Fatal("the source was not found")
	}
	for name, count := range methods {
		if count > mostMethods {
			t.Errorf("%s has %d methods", name, count)
		}
	}
}
