package sshapp_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term"
)

func showKeys(ctx context.Context, c *term.Console) error {
	last, err := c.Run(ctx, keyboard{})
	fmt.Fprintf(c, "pressed %v\n", last.(keyboard).keys)
	return err
}

// A keyboard shows what it has been sent. It sets every mode that a game would,
// and a few keys make it misbehave.
type keyboard struct {
	size   tea.WindowSizeMsg
	keys   []string
	note   string
	scroll int // the first of the numbered rows that fill the window
	noise  bool
	broken bool
}

func (k keyboard) Init() tea.Cmd { return nil }

func (k keyboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		k.size = msg
	case term.IdleWarningMsg:
		k.note = fmt.Sprint("idle, ", msg.Left, " left")
	case tea.MouseClickMsg:
		k.keys = append(k.keys, fmt.Sprintf("click%d,%d", msg.X, msg.Y))
	case tea.KeyPressMsg:
		return k.press(msg.String())
	case moreNoise:
		return k, makeNoise
	}
	return k, nil
}

type moreNoise struct{}

func makeNoise() tea.Msg { return moreNoise{} }

func (k keyboard) press(key string) (tea.Model, tea.Cmd) {
	explode := func() tea.Msg { panic("in a command") }
	switch key {
	case "q", "ctrl+c":
		return k, tea.Quit
	case "ctrl+z":
		return k, tea.Suspend
	case "pgdown":
		k.scroll++
	case "pgup":
		k.scroll--
	case "N":
		k.noise = true
		return k, makeNoise
	case "U":
		panic("in Update")
	case "V":
		k.broken = true
	case "W":
		return k, tea.Batch(explode, makeNoise)
	default:
		k.keys = append(k.keys[max(0, len(k.keys)-40):], key)
	}
	return k, nil
}

func (k keyboard) View() tea.View {
	if k.broken {
		panic("in View")
	}
	rows := []string{fmt.Sprintf("\x1b[38;5;160;7m%dx%d\x1b[m keys: %v", k.size.Width, k.size.Height, k.keys), k.note}
	if k.scroll != 0 {
		rows = nil
		for y := range k.size.Height {
			rows = append(rows, numberedRow(k.scroll+y, k.size.Width))
		}
	}
	for k.noise && len(rows) < k.size.Height {
		rows = append(rows, numberedRow(rand.N(1<<30), k.size.Width))
	}
	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

func numberedRow(n, width int) string {
	return strings.Repeat(fmt.Sprintf("<%d>", n), width)[:width]
}
