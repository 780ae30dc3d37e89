//go:build linux

package booted

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

var (
	booted    = flag.Bool("booted", false, "run the test that boots Debian under QEMU")
	olderDeb  = flag.String("upgrade-from", "", "the `PATH` of an older package, to install first and upgrade")
	powerCuts = flag.Int("power-cuts", 2, "how many times to cut the power")
)

const (
	debName = "gridmatch_amd64.deb"
	// stripes is a board on which "ca" can be played again and again.
	stripes = "board abababab/abababab/abababab"
)

// A host is a machine with the game on it, and one regular player.
type host struct {
	*machine
	gamePort int
	ada      []client.Option
}

func TestOnABootedHost(t *testing.T) {
	if !*booted {
		t.Skip("takes minutes, and needs root: pass -booted")
	}
	dist := t.TempDir()
	build := exec.Command("../../packaging/build", dist)
	build.Env = append(os.Environ(), "TARGETS=linux-amd64")
	succeed(t, build)

	h := &host{machine: newMachine(t), gamePort: 23234, ada: rig.Key(t, "ada")}
	h.powerOn()
	// Each step starts from the host that the last one left.
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"install", func() { h.install(filepath.Join(dist, debName)) }},
		{"take port 22", h.takePort22},
		{"add an admin", h.addAdmin},
		{"fail to start", h.failToStart},
		{"open the sandbox", h.openSandbox},
		{"restore a backup", h.restoreBackup},
		{"reboot", h.rebootDuringPlay},
		{"fire the watchdog", h.fireWatchdog},
		{"cut the power", h.cutPowerDuringPlay},
		{"fire the timer", h.fireTimer},
	} {
		began := time.Now()
		step.run()
		t.Logf("%s: %v", step.name, time.Since(began).Round(time.Second))
	}
}

func (h *host) want(text string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.t.Errorf("wanted %q in:\n%s", part, text)
		}
	}
}

func (h *host) join(opts ...client.Option) *rig.Player {
	h.t.Helper()
	return rig.Join(h.t, h.ports[h.gamePort], opts...)
}

// playGame returns the ID of a game that ada has played to its end.
func (h *host) playGame() string {
	h.t.Helper()
	p := h.join(h.ada...)
	p.Do("board aaa/bbb")
	game := p.Finish()
	p.Exit()
	return game
}

// openScreen returns a guest who is looking at the full screen.
func (h *host) openScreen() *client.Session {
	h.t.Helper()
	s := client.Dial(h.t, h.ports[h.gamePort], client.User("guest")).Shell()
	s.WaitFor("1. Enter")
	return s
}

func (h *host) wantRestored(s *client.Session) {
	h.t.Helper()
	s.Wait()
	h.want(s.Screen(), "The server is restarting")
	if modes := s.Modes(); len(modes) > 0 {
		h.t.Errorf("the terminal is left with %v", modes)
	}
}

func (h *host) install(deb string) {
	if *olderDeb == "" {
		h.upload(deb, debName)
		h.run(manual(h.t, "Install")[1])
	} else {
		h.upgrade(deb)
	}
	h.playGame()
	h.want(h.run("ps -o user:20= -C gridmatch"), "gridmatch")
	h.want(h.run("zcat /usr/share/doc/gridmatch/changelog.gz"), "gridmatch (")
	if warnings := h.run("sudo journalctl -q -u 'gridmatch*' -p warning"); warnings != "" {
		h.t.Errorf("an ordinary start logged:\n%s", warnings)
	}
}

func (h *host) upgrade(deb string) {
	h.upload(*olderDeb, debName)
	h.run(manual(h.t, "Install")[1])
	h.run(`sudo gridmatch class new cs101
		printf 'ID,Name\ns1,Zoe Example\n' | sudo gridmatch class import cs101 -
		sudo gridmatch match new --class cs101 --title 'Lab 1' --board aaa/bbb`)
	game, version := h.playGame(), h.run("gridmatch version")
	keys, matches := h.run("sudo gridmatch hostkeys list"), h.run("sudo gridmatch match list --csv")

	h.upload(deb, debName)
	h.want(h.run(manual(h.t, "Upgrade")[0]), "No faults")
	if h.run("gridmatch version") == version {
		h.t.Errorf("after the upgrade, the version is still %s", version)
	}
	h.want(h.run("for words in 'games --player ada' 'hostkeys list' 'match list --csv' 'class show cs101'; do sudo gridmatch $words; done"),
		game, keys, matches, "Zoe Example")
}

func (h *host) takePort22() {
	steps := manual(h.t, "Share the host with sshd")
	h.run(steps[0])
	h.sshdPort = 2222

	h.run(`printf 'ListenAddress 10.0.2.15\nListenAddress 127.0.0.1:22\n' | sudo tee /etc/ssh/sshd_config.d/own.conf`)
	refusal, _ := h.try(steps[1], nil)
	h.want(refusal, "sshd is set to use port 22, on 127.0.0.1:22")
	h.playGame()

	h.run("sudo rm /etc/ssh/sshd_config.d/own.conf\n" + steps[1])
	h.gamePort = 22
	h.playGame()
}

func (h *host) addAdmin() {
	h.upload(filepath.Join(h.image, "admin.pub"), ".ssh/id_ed25519.pub")
	h.run("printf '# no newline' | sudo -u gridmatch tee /var/lib/gridmatch/admins\n" + manual(h.t, "Add an admin")[0])
	h.want(client.Run(h.t, h.ports[22], "whoami", client.Key(h.adminKey)).Stdout, "Role: admin")
}

func (h *host) failToStart() {
	const key = "/var/lib/gridmatch/hostkeys/current_key"
	h.run("sudo chmod 644 " + key + "; ! sudo systemctl restart gridmatch")
	h.await("sudo journalctl -u gridmatch -p err | grep 'open to other users'")
	h.run("sudo chmod 600 " + key + " /etc/default/gridmatch; sudo systemctl restart gridmatch")
	h.playGame()
}

func (h *host) openSandbox() {
	h.want(h.run(manual(h.t, "Web pages")[0]), "<title>")
	h.want(h.run(manual(h.t, "Web pages")[1]+"curl --fail localhost:8080/gridmatch/play"), "<title>")
	h.want(h.run(manual(h.t, "Metrics")[0]), "gridmatch_sessions", "process_cpu_seconds_total")
	h.run("curl --fail localhost:9234/healthz")
}

func (h *host) restoreBackup() {
	kept := h.playGame()
	h.run(manual(h.t, "Back up")[0])
	lost := h.playGame()
	keys := h.run("sudo gridmatch hostkeys rotate >/dev/null; sudo gridmatch hostkeys retire")

	h.want(h.run(strings.Join(manual(h.t, "Restore"), "")), "No faults")
	h.want(h.run("sudo gridmatch hostkeys list"), keys)
	games := client.Run(h.t, h.ports[22], "games", h.ada...).Stdout
	if !strings.Contains(games, kept) || strings.Contains(games, lost) {
		h.t.Errorf("wanted %s, and not %s, in:\n%s", kept, lost, games)
	}
	h.playGame()
}

func (h *host) rebootDuringPlay() {
	before := h.join(h.ada...)
	before.Do(stripes)
	before.Do("ca")
	h.reboot()
	after := h.join(h.ada...)
	after.Try("resume "+before.Game, "cleared 3 of 24")
	after.Exit()
}

// fireWatchdog freezes the server, and waits out the unit's own WatchdogSec.
func (h *host) fireWatchdog() {
	screen := h.openScreen()
	h.run("sudo systemctl kill --signal=STOP gridmatch")
	h.await(`test $(systemctl show --property=NRestarts --value gridmatch) = 1 && systemctl is-active gridmatch`)
	h.want(h.run("sudo journalctl -b -u gridmatch"), "Watchdog timeout")
	h.wantRestored(screen)
	h.playGame()
}

var event = regexp.MustCompile(`"(move|undo)"`)

// cutPowerDuringPlay cuts it at the moment that a move has been shown, with others on their way.
func (h *host) cutPowerDuringPlay() {
	const players, turns = 4, 25
	for cut := range *powerCuts {
		var playing []*rig.Player
		for i := range players {
			p := h.join(rig.Key(h.t, fmt.Sprintf("cut%d-%d", cut, i))...)
			p.Do(stripes)
			playing = append(playing, p)
		}
		for turn := range turns {
			for _, p := range playing {
				p.Try([]string{"ca", "u"}[turn%2], []string{"cleared 3 of", "cleared 0 of"}[turn%2])
				if turn == turns-1 {
					p.Send("u\n")
				}
			}
		}
		h.cutPower()

		h.powerOn()
		h.want(h.run("sudo gridmatch verify"), "No faults")
		for _, p := range playing {
			log := client.Run(h.t, h.ports[22], "log "+p.Game, client.Key(h.adminKey)).Stdout
			if saved := len(event.FindAllString(log, -1)); saved != turns && saved != turns+1 {
				h.t.Errorf("cut %d: %d moves and undos were shown, and %d are saved:\n%s", cut+1, turns, saved, log)
			}
		}
	}
	h.playGame()
}

// fireTimer comes last, as it leaves the clock wrong.
func (h *host) fireTimer() {
	count := "$(sudo ls /var/backups/gridmatch | wc -l)"
	before := strings.TrimSpace(h.run("echo " + count))
	// After the clock is moved, systemd would still wait up to an hour at random.
	h.run(`sudo mkdir -p /etc/systemd/system/gridmatch-backup.timer.d
		printf '[Timer]\nRandomizedDelaySec=0\n' | sudo tee /etc/systemd/system/gridmatch-backup.timer.d/prompt.conf
		sudo systemctl daemon-reload
		sudo date --set 'tomorrow 02:59:55'`)
	h.await("test " + count + " -gt " + before)
	h.await("sudo journalctl -b -u gridmatch-backup -p info..info | grep 'Backed up to'")
}
