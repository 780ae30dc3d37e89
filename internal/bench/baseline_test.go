//go:build linux

package bench

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	"github.com/charmbracelet/colorprofile"
	gossh "golang.org/x/crypto/ssh"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/process"
)

// A stockBoard is a 14x16 board with a cursor, written as Bubble Tea's examples
// would have it: default options, a Lip Gloss style for each cell, and no storage.
type stockBoard struct {
	cells  [engine.MaxRows * engine.MaxCols]int
	cursor int
}

var stockStyles = [4]lipgloss.Style{
	lipgloss.NewStyle().Foreground(lipgloss.Color("9")), lipgloss.NewStyle().Foreground(lipgloss.Color("10")),
	lipgloss.NewStyle().Foreground(lipgloss.Color("11")), lipgloss.NewStyle().Foreground(lipgloss.Color("12")),
}

func (stockBoard) Init() tea.Cmd { return nil }

func (m stockBoard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	key, ok := msg.(tea.KeyPressMsg)
	if ok {
		m.cursor = (m.cursor + len(m.cells) + map[string]int{"right": 1, "left": -1}[key.String()]) % len(m.cells)
	}
	return m, nil
}

func (m stockBoard) View() tea.View {
	var text strings.Builder
	for i, cell := range m.cells {
		text.WriteString(stockStyles[cell].Reverse(i == m.cursor).Render("#+-@"[cell:cell+1]) + " ")
		if (i+1)%engine.MaxCols == 0 {
			text.WriteByte('\n')
		}
	}
	view := tea.NewView(lipgloss.NewStyle().Border(lipgloss.NormalBorder()).Render(text.String()) + "\n1. Enter the row and column -->")
	view.AltScreen = true
	return view
}

// stock runs the board on Bubble Tea's own renderer and input reader.
func stock(s ssh.Session) {
	var m stockBoard
	for i := range m.cells {
		m.cells[i] = rand.IntN(4)
	}
	pty, _, _ := s.Pty()
	program := tea.NewProgram(m, tea.WithContext(s.Context()), tea.WithInput(s), tea.WithOutput(s),
		tea.WithEnvironment([]string{"TERM=" + pty.Term}), tea.WithColorProfile(colorprofile.ANSI256),
		tea.WithWindowSize(pty.Window.Width, pty.Window.Height))
	_, _ = program.Run() // until the client goes
}

func serveStock() { serveBaseline(func(ssh.Handler) ssh.Handler { return stock }) }

// echo answers each byte with a byte, which is the floor that SSH sets.
func echo(s ssh.Session) {
	fmt.Fprint(s, "-->")
	_, _ = io.CopyBuffer(struct{ io.Writer }{s}, struct{ io.Reader }{s}, make([]byte, 256)) // until the client goes
}

func serveEcho() { serveBaseline(func(ssh.Handler) ssh.Handler { return echo }) }

// GridMatch asks each silent client whether it is there, and looks for those that
// are due in sweeps. Sending them together costs less than a timer for each.
const keepaliveEvery, sweepEvery = 45 * time.Second, 2 * time.Second

// serveEchoWithKeepalives is the floor for sessions at rest.
func serveEchoWithKeepalives() {
	var mu sync.Mutex
	due := map[*gossh.ServerConn]time.Time{}
	go func() {
		for now := range time.Tick(sweepEvery) {
			mu.Lock()
			for conn, at := range due {
				if now.After(at) {
					due[conn] = now.Add(keepaliveEvery)
					go func() { _, _, _ = conn.SendRequest("keepalive@openssh.com", true, nil) }() // any answer will do
				}
			}
			mu.Unlock()
		}
	}()
	serveBaseline(func(ssh.Handler) ssh.Handler {
		return func(s ssh.Session) {
			mu.Lock()
			due[s.Context().Value(ssh.ContextKeyConn).(*gossh.ServerConn)] = time.Now().Add(keepaliveEvery)
			mu.Unlock()
			echo(s)
		}
	})
}

// withKeyInMemory keeps wish from writing a host key. Its key library would make
// the key's folder private, even if that is the system's temporary folder.
func withKeyInMemory(server *ssh.Server) error {
	_, private, _ := ed25519.GenerateKey(nil) // it cannot fail
	key, err := gossh.NewSignerFromKey(private)
	if err == nil {
		server.AddHostKey(key)
	}
	return err
}

func serveBaseline(app wish.Middleware) {
	server, err := wish.NewServer(withKeyInMemory, wish.WithMiddleware(app),
		wish.WithPublicKeyAuth(func(ssh.Context, ssh.PublicKey) bool { return true }))
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ssh -p %d localhost\nHost key\n", listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(server.Serve(listener))
}

func TestBaselinesLeaveTheTemporaryFolderAlone(t *testing.T) {
	for name := range baselines {
		dir := t.TempDir()
		if err := os.Chmod(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(name)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+dir)
		client.Dial(t, process.Start(t, cmd).Addr, client.Key(client.NewKey(t))).Shell().WaitFor("-->")
		files, _ := os.ReadDir(dir)
		info, err := os.Stat(dir)
		if err != nil || info.Mode().Perm() != 0o777 || len(files) > 0 {
			t.Errorf("%s left the folder as %v, with %v in it (%v)", name, info, files, err)
		}
	}
}
