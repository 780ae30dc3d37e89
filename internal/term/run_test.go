package term

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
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
		synctest.Wait()
		if first := p.output(); !strings.Contains(first, enter) || !strings.Contains(first, strings.Repeat("-", 80)) {
			t.Errorf("the first screen is %q", first)
		}
		time.Sleep(time.Second)
		if again := p.output(); strings.Contains(again, enter) || strings.Contains(again, ansi.EraseEntireScreen) {
			t.Errorf("the renderer started afresh: %q", again)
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

func TestAKeyBeforeTheRenderersFirstFrameLeavesNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, xterm256)
		go func() { _, _ = p.Run(t.Context(), typist{}) }()
		p.send("a")
		time.Sleep(time.Second)
		got := p.output()
		if last := got[strings.LastIndex(got, repaint):]; strings.Count(got, enter) != 1 || strings.Count(last, "typed:") != 1 || !strings.Contains(last, "typed:a") {
			t.Errorf("got %q", got)
		}
	})
}
