package rig

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/client"
)

// A Player plays in line mode, and reads the board as a script would.
type Player struct {
	*client.Session
	// Said is the answer to the last line, with the prompt that followed it.
	Said string
	// Game and Board are as they were last shown.
	Game  string
	Board engine.Board

	t testing.TB
}

// Join connects to a server in line mode, and reads up to the first prompt.
func Join(t testing.TB, addr string, opts ...client.Option) *Player {
	t.Helper()
	return JoinOn(t, client.Dial(t, addr, opts...))
}

// JoinOn is Join for a connection that is open.
func JoinOn(t testing.TB, conn *client.Conn) *Player {
	t.Helper()
	p := &Player{Session: conn.Shell(client.NoPty()), t: t}
	p.Read("--> ")
	return p
}

// Key signs in with a new key, under a login name.
func Key(t testing.TB, name string) []client.Option {
	return []client.Option{client.User(name), client.Key(client.NewKey(t))}
}

var (
	gameLine = regexp.MustCompile(`(?m)^Game (\w{8}), `)
	rowLine  = regexp.MustCompile(`(?m)^ [A-N] \| (.*)\| [A-N]$`)
	codeLine = regexp.MustCompile(`Sign-in code: (\w{4}-\w{4}-\w{4})`)
)

// LastBoard returns the last game and board in line mode's output, if there is one.
func LastBoard(text string) (game string, board engine.Board, ok bool) {
	games := gameLine.FindAllStringSubmatchIndex(text, -1)
	if len(games) == 0 {
		return "", board, false
	}
	last := games[len(games)-1]
	var rows []string
	for _, row := range rowLine.FindAllStringSubmatch(text[last[0]:], -1) {
		rows = append(rows, strings.NewReplacer("# ", "a", "+ ", "b", "- ", "c", "@ ", "d", "  ", ".").Replace(row[1]))
	}
	board, err := engine.ParseBoard(strings.Join(rows, "/"))
	return text[last[2]:last[3]], board, err == nil
}

// Read reads on to a text, and returns what it read.
func (p *Player) Read(upTo string) string {
	p.t.Helper()
	p.Said = p.Expect(upTo)
	if game, board, ok := LastBoard(p.Said); ok {
		p.Game, p.Board = game, board
	}
	return p.Said
}

// Do types lines and returns the answer to the last. Only the last may be
// followed by a prompt, so the others are those that ask for a password.
func (p *Player) Do(lines ...string) string {
	p.t.Helper()
	p.Send(strings.Join(lines, "\n") + "\n")
	return p.Read("--> ")
}

// Want fails the test unless the last answer has every text.
func (p *Player) Want(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.Said, text) {
			p.t.Fatalf("wanted %q in:\n%s", text, p.Said)
		}
	}
}

// Try types a line, and fails the test unless the answer has every text.
func (p *Player) Try(line string, texts ...string) {
	p.t.Helper()
	p.Do(strings.Split(line, "\n")...)
	p.Want(texts...)
}

// Move plays the first legal move.
func (p *Player) Move() string {
	p.t.Helper()
	return p.Do(p.Board.Moves()[0].String())
}

// Finish plays the game to its end, and returns its ID.
func (p *Player) Finish() (game string) {
	p.t.Helper()
	for game = p.Game; p.Game == game; {
		if strings.Contains(p.Move(), "Error: ") {
			p.t.Fatalf("a legal move was refused:\n%s", p.Said)
		}
	}
	p.Want("\nGame is finished")
	return game
}

// Code returns the latest sign-in code that the session has shown.
func (p *Player) Code() string {
	p.t.Helper()
	codes := codeLine.FindAllStringSubmatch(p.Transcript(), -1)
	if len(codes) == 0 {
		p.t.Fatalf("no sign-in code in:\n%s", p.Transcript())
	}
	return codes[len(codes)-1][1]
}

// Exit types x, and waits for the session to end well.
func (p *Player) Exit() {
	p.t.Helper()
	p.Send("x\n")
	if status := p.Wait(); status != 0 {
		p.t.Fatalf("exit status %d after:\n%s", status, p.Transcript())
	}
}

// Scoring returns the code of a 6x8 board whose one move, "aa", clears from 3
// to 48 squares and ends the game.
func Scoring(cleared int) string {
	var code []byte
	for row := range 6 {
		for col := range 8 {
			letter := byte('b' + (row+col)%2) // a chequer has no groups
			if row*8+col < cleared {
				letter = 'a'
			}
			code = append(code, letter)
		}
		code = append(code, '/')
	}
	return string(code[:len(code)-1])
}

// Eventually waits for a condition that no output announces.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(client.Patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
