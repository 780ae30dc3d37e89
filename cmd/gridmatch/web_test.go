//go:build unix

package main

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

func pagesAddress(server *process.Server) string {
	return regexp.MustCompile(`serving pages address=(\S+)`).FindStringSubmatch(server.Output())[1]
}

func fetchPage(t *testing.T, server *process.Server, path string) string {
	t.Helper()
	response, err := http.Get("http://" + pagesAddress(server) + path)
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	return response.Status + "\n" + string(page)
}

func TestASharedLinkLeadsToTheGame(t *testing.T) {
	t.Parallel()
	const root = "https://games.example.org/puzzles"
	server := newSite(t, database.SQLite(t)).serve("--web-listen", "127.0.0.1:0", "--web-url", root+"//", "--public-address", "play.example.org:2222")
	rig.Eventually(t, "the pages' address", func() bool { return strings.Contains(server.Output(), "Web pages: "+root+"/\n") })
	hostKey := regexp.MustCompile(`Host key: SHA256:(\S+)`).FindStringSubmatch(server.Output())[1]
	contains(t, fetchPage(t, server, "/puzzles/"), "ssh -p 2222 play.example.org", strings.ReplaceAll(hostKey, "+", "&#43;"))

	ada := rig.Join(t, server.Addr, as("ada")...)
	game := ada.Finish()
	ada.Want(root + "/game/" + game)
	ada.Try("share", root+"/game/"+game)
	contains(t, fetchPage(t, server, "/puzzles/game/"+game), "200 OK", "ada cleared")

	// A game that has no page can still be saved as one, but only by those who may see it.
	ada.Do("board aab/abb/ccc")
	private := ada.Finish()
	contains(t, fetchPage(t, server, "/puzzles/game/"+private), "404 Not Found")
	contains(t, client.Run(t, server.Addr, "replay --html "+private, as("ada")...).Stdout, "ada cleared", "</html>")
	refused := client.Run(t, server.Addr, "replay --html "+private)
	if refused.Status != 1 || refused.Stdout != "" {
		t.Errorf("a stranger got %+v", refused)
	}
}

func TestAWrongWebURLIsRefused(t *testing.T) {
	t.Parallel()
	for address, cause := range map[string]string{
		"games.example.org":              "such as https://",
		"ftp://games.example.org":        "such as https://",
		"https://games.example.org/?a=b": "a ? or a #",
		"https://games.example.org/a b":  "can have only",
	} {
		result := process.Run(t, "serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--web-url", address)
		if result.Status != 2 || !strings.Contains(result.Stderr, cause) {
			t.Errorf("%s gave %+v", address, result)
		}
	}
}
