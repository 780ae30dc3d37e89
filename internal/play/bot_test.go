package play_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
)

type botAnswer struct {
	Game, Mode, Size, Board string
	Move, Cleared, Squares  int
	Finished                *struct {
		Game, Board string
		Cleared     int
	}
	Messages []string
	Error    *string
}

func decodeAnswer(t *testing.T, line string) (a botAnswer) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &a); err != nil {
		t.Fatalf("%v in %q", err, line)
	}
	return a
}

func TestABotGetsOneObjectForEachLineAndNothingElse(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		input := []string{"board aab/abc/ccc", "", "zz", "aa", "u", "top", "watch", "hint", strings.Repeat("a", 2000), "aa", "ca", "login nobody", "secret", "x"}
		result := client.Run(t, s.Addr, "plain --json", client.Stdin(strings.Join(input, "\r\n")+"\nwhoami\n"))
		lines := strings.Split(strings.TrimSuffix(result.Stdout, "\n"), "\n")
		equal(t, "objects", len(lines), 1+len(input))
		equal(t, "standard error", result.Stderr, "")
		var answers []botAnswer
		for _, line := range lines {
			answers = append(answers, decodeAnswer(t, line))
		}
		game := answers[1].Game
		equal(t, "the answer to an empty line", lines[2],
			`{"game":"`+game+`","mode":"practice","size":"3x3","board":"aab/abc/ccc","move":1,"cleared":0,"squares":9,"finished":null,"messages":[],"error":null,"match":null,"rating":null}`)
		contains(t, *answers[3].Error, "zz is off the board")
		contains(t, answers[4].Messages[0], "Sign-in code: ")
		contains(t, answers[6].Messages[0], "Leaderboard: ")
		contains(t, *answers[9].Error, "longer than 1,024 bytes")
		contains(t, lines[11], `"mode":"ladder"`, `"finished":{"game":"`+game+`","board":".../.../bb.","cleared":7,"solved":null}`)
		contains(t, lines[12], `"messages":["Password:"]`)
	})
}

func TestABotThatJoinsIsAnsweredWhenTheMatchOpens(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		var match struct{ Match string }
		s.admin("whoami")
		if err := json.Unmarshal([]byte(s.admin("match new --wait --board "+roomy+" --json")), &match); err != nil {
			t.Fatal(err)
		}
		bot := client.Dial(t, s.Addr).Start("plain --json", client.NoPty())
		bot.Expect("}\n")
		bot.Send("join " + match.Match + "\n")
		rig.Eventually(t, "the bot to be in the lobby", func() bool { return strings.Count(s.Log(), "new player") == 2 })
		s.admin("match start " + match.Match)
		answer := decodeAnswer(t, bot.Expect("}\n"))
		equal(t, "mode", answer.Mode, "match")
		equal(t, "board", answer.Board, roomy)
	})
}

func TestTheExampleBot(t *testing.T) {
	t.Parallel()
	s := server{Server: rig.Start(t, database.SQLite(t)), t: t}
	host, port, _ := net.SplitHostPort(s.Addr)
	output, err := exec.CommandContext(t.Context(), need.Program(t, "go"), "run", "../../examples/bot", need.Program(t, "ssh"),
		"-F", "none", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile="+os.DevNull, "-T", "-p", port, "guest@"+host, "plain", "--json").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	games := s.rows("games")
	equal(t, "games", len(games), 5)
	for _, g := range games {
		contains(t, string(output), fmt.Sprintf("game %s: cleared %d\n", g.Game, g.Cleared))
	}
}
