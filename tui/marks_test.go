package tui

import (
	"math/rand/v2"
	"testing"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/term"
)

func TestDrawingOnlyTheMarksGivesTheSameFrame(t *testing.T) {
	t.Parallel()
	keys := []rune{tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyTab, tea.KeyTab, tea.KeyTab, tea.KeyEnter, tea.KeyEscape}
	windows := []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 34, Height: 15}, {Width: 48, Height: 24}, {Width: 104, Height: 38}}
	for seed, locale := range []string{"C", "C.UTF-8"} {
		m, random, shortcuts := testModel(t, locale), rand.New(rand.NewPCG(uint64(seed), 0)), 0
		for i := range 1200 {
			var msg tea.Msg = tea.KeyPressMsg{Code: keys[random.IntN(len(keys))]}
			switch {
			case i%100 == 0:
				msg = windows[i/100%len(windows)]
			case len(m.game.motion) > 0 && random.IntN(4) > 0:
				msg = term.AlarmMsg{}
			}
			if m.movesOnlyMarks(msg) {
				shortcuts++
			}
			m.send(msg)
			got := m.frame.text()
			m.render()
			if got != m.frame.text() {
				t.Fatalf("after %v the frame is\n%s\nand drawn in full it is\n%s", msg, got, m.frame.text())
			}
		}
		if shortcuts < 200 {
			t.Errorf("only %d messages drew nothing but the marks", shortcuts)
		}
	}
}

// BenchmarkUpdate is the model's own share of a key, on the largest board.
func BenchmarkUpdate(b *testing.B) {
	for name, keys := range map[string][]tea.KeyPressMsg{
		"arrow":  {{Code: tea.KeyRight}, {Code: tea.KeyDown}},
		"letter": {{Code: 'a', Text: "a"}, {Code: tea.KeyBackspace}},
	} {
		b.Run(name, func(b *testing.B) {
			m := testModel(b, "C")
			m.line("board " + engine.Deal(engine.Ladder()[4], rand.New(rand.NewPCG(1, 2))).String())
			for i := 0; b.Loop(); i++ {
				m.Update(keys[i%len(keys)])
			}
		})
	}
}
