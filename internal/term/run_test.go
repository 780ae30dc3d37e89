package term

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
)

// A typist shows what has been typed, and quits at q.
type typist struct {
	text  string
	width int
}

func (typist) Init() tea.Cmd { return nil }

func (m typist) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width = msg.Width
	case tea.KeyPressMsg:
		if msg.Text == "q" {
			return m, tea.Quit
		}
		m.text += msg.Text
	}
	return m, nil
}

func (m typist) View() tea.View {
	view := tea.NewView(strings.Repeat("-", m.width) + "\ntyped:" + m.text)
	view.AltScreen = true
	return view
}

func TestAKeyIsOneWriteAtOnceAndIdlenessIsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, xterm256)
		go func() { _, _ = p.Run(t.Context(), typist{}) }()
		time.Sleep(time.Second)
		if first := p.output(); strings.Count(first, repaint) != 1 || !strings.Contains(first, strings.Repeat("-", 80)) {
			t.Errorf("the first screen is %q", first)
		}
		p.send("a")
		synctest.Wait()
		if got := p.written(); len(got) != 1 || !strings.Contains(got[0], "a") {
			t.Errorf("a key wrote %q", got)
		}
		time.Sleep(time.Hour)
		if got := p.written(); len(got) != 0 {
			t.Errorf("an idle hour wrote %q", got)
		}
	})
}
