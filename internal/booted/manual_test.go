//go:build linux

package booted

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// manual returns the blocks of commands under a heading of docs/deploy.md.
func manual(t *testing.T, heading string) (blocks []string) {
	t.Helper()
	page, err := os.ReadFile("../../docs/deploy.md")
	must(t, err)
	_, section, _ := strings.Cut(string(page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range shellBlock.FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// The long test is seldom run, so this one notices when the page moves from under it.
func TestTheManualHasTheStepsThatAreRun(t *testing.T) {
	for heading, commands := range map[string][]string{
		"Install":                  {"packaging/build", "apt install"},
		"Share the host with sshd": {`Port 22\nPort 2222`, "port-22.conf"},
		"Add an admin":             {"tee -a"},
		"Web pages":                {"web.conf", "WEB_PLAY"},
		"Metrics":                  {"metrics.conf"},
		"Back up":                  {"start gridmatch-backup"},
		"Restore":                  {"systemctl stop", "hostkeys", "systemctl start"},
		"Upgrade":                  {"apt install"},
	} {
		blocks := manual(t, heading)
		for i, command := range commands {
			if i >= len(blocks) || !strings.Contains(blocks[i], command) {
				t.Errorf("block %d under %q does not have %q", i+1, heading, command)
			}
		}
	}
}
