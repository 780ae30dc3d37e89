//go:build linux

package bench

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	"charm.land/wish/v2/bubbletea"

	"example.org/gridmatch/engine"
)

// A stockBoard is a 14x16 board with a cursor, written as wish's examples would
// have it: default options, a Lip Gloss style for each cell, and no storage.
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
	if key, ok := msg.(tea.KeyPressMsg); ok {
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

func serveStock() {
	serveBaseline(bubbletea.Middleware(func(ssh.Session) (tea.Model, []tea.ProgramOption) {
		var m stockBoard
		for i := range m.cells {
			m.cells[i] = rand.IntN(4)
		}
		return m, nil
	}))
}

// serveEcho answers each byte with a byte, which is the floor that SSH sets.
func serveEcho() {
	serveBaseline(func(ssh.Handler) ssh.Handler {
		return func(s ssh.Session) {
			fmt.Fprint(s, "-->")
			_, _ = io.CopyBuffer(struct{ io.Writer }{s}, struct{ io.Reader }{s}, make([]byte, 256)) // until the client goes
		}
	})
}

func serveBaseline(app wish.Middleware) {
	server, err := wish.NewServer(wish.WithHostKeyPath(os.Args[1]), wish.WithMiddleware(app),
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
