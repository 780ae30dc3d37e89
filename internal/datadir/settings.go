package datadir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.org/gridmatch/internal/fault"
)

// Settings returns a function that gives the value of a variable such as
// GRIDMATCH_DATABASE, or "". The real environment comes first. On a packaged
// host, for root and the service's user, the service's environment file comes
// second, so that admin commands see what the service sees.
//
// data is the folder named with --data, or "". Someone who names a folder other
// than the service's does not want the service's database, so gets none of its
// settings.
func Settings(data string) (func(name string) string, error) {
	return packaged.lookup(os.Geteuid(), data)
}

func (in installation) lookup(uid int, data string) (func(string) string, error) {
	if !in.managedBy(uid) {
		return os.Getenv, nil
	}
	text, err := os.ReadFile(in.settings)
	// systemd reads the file for the service, whose own user may not be able to.
	inService := os.Getenv("STATE_DIRECTORY") != ""
	if errors.Is(err, fs.ErrNotExist) || err != nil && inService {
		return os.Getenv, nil
	}
	if err != nil {
		return nil, fault.Hint(fmt.Errorf("reading the service's settings: %w", err), "run the command with sudo")
	}
	file := parseEnvironment(string(text))

	named := cmp.Or(data, os.Getenv("GRIDMATCH_DATA"), os.Getenv("STATE_DIRECTORY"))
	if named != "" && !samePath(named, cmp.Or(file["GRIDMATCH_DATA"], in.data)) {
		return os.Getenv, nil
	}
	return func(name string) string {
		value, ok := os.LookupEnv(name)
		if ok {
			return value
		}
		return file[name]
	}, nil
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a) // on failure "", which is no folder
	return a == filepath.Clean(b)
}

// The syntax of systemd's EnvironmentFile: a value is any run of quoted parts,
// then bare text in which quotes are ordinary characters.
const (
	quotedPart = `[ \t]*(?:'([^']*)'|"((?:[^"\\]|\\.)*)")`
	barePart   = `[ \t]*((?:[^\\\n]|\\.)*?)[ \t]*$`
)

var (
	assignment   = regexp.MustCompile(`(?ms)^[ \t]*(?P<name>\w+)[ \t]*=(?P<quoted>(?:` + quotedPart + `)*)` + barePart)
	quoted       = regexp.MustCompile(`(?s)` + quotedPart)
	quotedEscape = regexp.MustCompile("\\\\(?:\n|([\"\\\\`$]))")
	bareEscape   = regexp.MustCompile(`\\(?:\n|(.))`)
)

func parseEnvironment(text string) map[string]string {
	values := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(strings.ReplaceAll(text, "\r\n", "\n"), -1) {
		var value strings.Builder
		for _, part := range quoted.FindAllStringSubmatch(match[assignment.SubexpIndex("quoted")], -1) {
			value.WriteString(part[1] + quotedEscape.ReplaceAllString(part[2], "$1"))
		}
		value.WriteString(bareEscape.ReplaceAllString(match[len(match)-1], "$1"))
		values[match[assignment.SubexpIndex("name")]] = value.String()
	}
	return values
}
