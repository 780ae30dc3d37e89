package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
)

// A promptLine is where moves, words and answers are typed.
type promptLine struct {
	visit visitState
	clock rules.Clock
	input editor
}

func (w *promptLine) typed() *editor { return &w.input }

// idle reports whether keys such as Enter are free for the screen's own use.
func (w *promptLine) idle() bool { return len(w.input.text) == 0 && !w.visit.Asking().IsQuestion() }

// edit takes the keys that belong to the prompt, and reports whether this was one.
func (w *promptLine) edit(key tea.KeyPressMsg) (r request, used bool) {
	name, ask := key.String(), w.visit.Asking()
	switch {
	case name == "esc" && !w.idle():
		w.input = editor{}
		return action.None{}, true
	case name == "enter" && !w.idle():
		line, err := w.input.take()
		if err != nil {
			return err, true
		}
		return prompt.Parse(line, ask, w.clock), true
	case name == "f1" && !ask.IsQuestion(), name == "?" && w.idle():
		return event.HelpScreen{}, true
	case name == "tab" && !ask.IsQuestion():
		w.input.set(prompt.Complete(w.input.String()))
		return nil, true
	}
	return nil, w.input.key(key)
}

// drawPrompt ends a page with the usual prompt, unless the visit has asked a question.
func (w *promptLine) drawPrompt(p *page, usual string) {
	ask := w.visit.Asking()
	if ask.IsQuestion() {
		usual, p.keys = prompt.Text(ask), answerKeys
	}
	p.input = w.input.draw(p.look, usual, ask.IsSecret(), p.width)
}

var answerKeys = []keyHelp{{"Enter", "answer"}, {"Esc", "cancel"}}
