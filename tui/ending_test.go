package tui_test

import (
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

func TestEveryEndingRestoresTheTerminalAndLeavesASummary(t *testing.T) {
	t.Parallel()
	const summary = "is saved: 6x8, cleared 4 of 48.\nGoodbye, otter. Connect with the same key to come back."
	typing := func(keys string) func(server, player) { return func(_ server, p player) { p.Send(keys) } }
	for name, tt := range map[string]struct {
		end    func(server, player)
		idle   time.Duration
		leaves string
		status int
	}{
		"x":                   {end: typing("x\r"), leaves: summary},
		"Ctrl+C":              {end: typing("half a line" + client.CtrlC), leaves: summary},
		"Ctrl+D":              {end: typing(client.CtrlD), leaves: summary},
		"Ctrl+C on a screen":  {end: typing("top\r" + client.CtrlC), leaves: summary},
		"Ctrl+C at a secret":  {end: typing("password\rabc" + client.CtrlC), leaves: summary},
		"the end of input":    {end: func(_ server, p player) { p.CloseInput() }, leaves: summary},
		"the server stopping": {end: func(srv server, _ player) { srv.Stop() }, leaves: "The server is restarting.\nGame"},
		"idleness": {
			end:  func(_ server, p player) { p.see("Are you still there?") },
			idle: 3 * time.Second, leaves: "No key was pressed for too long.\nGame",
		},
		"a ban": {
			end:    func(srv server, p player) { client.Run(p.t, srv.Addr, "player ban otter", srv.Admin...) },
			leaves: "Error: this player is banned", status: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := serve(t, func(c *sshapp.Config) { c.IdleTimeout = tt.idle })
			p := srv.join("otter", client.Window(120, 50))
			p.enter("ad", "2. Enter")
			tt.end(srv, p)
			if status := p.Wait(); status != tt.status || len(p.Modes()) > 0 {
				t.Errorf("exit status %d, with modes %q left set", status, p.Modes())
			}
			p.see(tt.leaves)
			p.lacks("GridMatch", "-->")
		})
	}
}

func TestAGuestsCodeIsShownAgainOnRequestAndIsNotLeftBehind(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for _, opts := range [][]client.Option{nil, {client.Term("vt100"), client.OneScreen()}, {client.Term("linux"), client.OneScreen()}} {
		for _, leave := range []string{"x", client.CtrlC} {
			srv.Deal(opening)
			p := srv.connect(opts...)
			p.lacks("Sign-in code")
			p.enter("ad", "Write it down")
			code := p.WaitMatch(`Sign-in code: (\S{14})`)[1]
			p.enter("top", "[all time]")
			p.lacks(code)
			p.enter("qwhoami", code)
			p.Send(leave)
			if leave == "x" {
				p.enter("", "Before you go", code)
				p.Send("\x1b[I\x1b[<64;9;9M") // these are not keys
				p.Resize(70, 20)
				p.WaitMatch(`(?m)\A(.*\n){19} Enter or any key`)
				p.Send("k")
			}
			p.Wait()
			if screen := p.Screen(); strings.Contains(screen, code[:4]+"-") || !strings.HasPrefix(screen, "Game ") {
				t.Errorf("the terminal is left with:\n%s", screen)
			}

			next := srv.connect()
			next.enter("login "+code, "Signed in as")
			next.Send(client.Esc)
			next.waitBoard(after("ad"))
		}
	}
}

func TestLogoutTakesTheCodeOffTheScreen(t *testing.T) {
	t.Parallel()
	p := serve(t).connect()
	p.enter("name otter", "Sign-in code: ")
	p.enter("logout", "Signed out.")
	p.lacks("Sign-in code", "otter (guest)")
}
