// Package tui is the full screen: keys in, frames out. It draws what a visit
// says, and knows neither SSH nor SQL.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// Run shows a visit until the player leaves. It returns nil for that, and
// otherwise what ended it. first is as in Visit.Start.
func Run(console *term.Console, visit *play.Visit, first action.Action) error {
	return run(console, visit, visit.Start(first))
}

// Show is Run for a visit that starts with a screen, and has no game unless that leads to one.
func Show(console *term.Console, visit *play.Visit, screen event.Screen) error {
	return run(console, visit, []event.Event{screen})
}

func run(console *term.Console, visit *play.Visit, first []event.Event) error {
	work, stop := context.WithCancel(visit.Context())
	defer stop()
	m := newModel(work, console, visit, first)
	defer m.close()
	_, err := console.Run(visit.Context(), m)
	if err == nil || errors.Is(err, io.EOF) {
		return m.ended
	}
	return err
}

// A model is one session. It passes input to the top screen, that screen's
// requests to the visit, and the visit's events to the screens. All of that runs
// in Update, so a move is on disk before the frame that shows it is drawn.
type model struct {
	console *term.Console
	visit   *play.Visit
	source  source

	window  tea.WindowSizeMsg
	display display
	frame   frame

	screens
	notes notes

	wait   *wait
	held   []tea.Msg // input that came during the wait
	unseen editor    // what is typed while the window is too small

	cmds     []tea.Cmd // for the end of this Update
	quitting bool
	ended    error
}

func newModel(ctx context.Context, console *term.Console, visit *play.Visit, first []event.Event) *model {
	m := &model{console: console, visit: visit, source: source{visit.Hub(), ctx, visit.Presence().WakeUp}}
	m.game, m.display.canvas = newGameScreen(visit, m.source), new(canvas)
	m.resize(tea.WindowSizeMsg{Width: 80, Height: 24})
	m.takePreferences()
	m.apply(first)
	if status := visit.Status(); status.Game.ID != 0 && !status.Working {
		m.notes.last.text = slices.Insert(m.notes.last.text, 0, wording.Greeting(status.Player.Name, status.Method))
		if status.Newcomer && m.atBoard() {
			m.notes.last.text = append(m.notes.last.text, m.game.selectFirst())
		}
	}
	return m
}

// Init draws nothing, since the window's size is the first message.
func (m *model) Init() tea.Cmd { return m.takeCmds() }

func (m *model) takeCmds() tea.Cmd {
	cmd := tea.Batch(m.cmds...)
	m.cmds = nil
	return cmd
}

// OnNews makes the model a term.NewsModel.
func (m *model) OnNews(tell func()) { m.visit.Presence().OnWake(tell) }

// Alarm makes the model a term.AlarmModel.
func (m *model) Alarm() (at time.Time) {
	if s, ticks := m.top().(ticker); ticks {
		return s.alarm()
	}
	return at
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	onlyMarks := m.movesOnlyMarks(msg)
	m.frame.current = false
	changed := m.handle(msg)
	if m.quitting {
		m.quitting = false
		return m, tea.Quit
	}
	if !changed || onlyMarks && m.renderMarks() {
		return m, m.takeCmds()
	}
	m.spectate()
	m.startWait()
	if m.wait == nil || m.wait.slow { // a quick read is not worth a frame of its own
		m.render()
	}
	return m, m.takeCmds()
}

// handle reports whether the screen may need drawing again.
func (m *model) handle(msg tea.Msg) (changed bool) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg)
	case tea.KeyPressMsg:
		// A paste need not be drawn a letter at a time.
		pasting := m.console.Typing() && m.atBoard() && msg.Code != tea.KeyEnter
		if m.console.Typing() && msg.Code == tea.KeyEnter {
			m.game.withdrawOffer()
		}
		m.input(msg)
		return !pasting || !m.atBoard()
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		m.input(msg)
	case term.IdleWarningMsg:
		m.notes.idle = fmt.Sprintf("Are you still there? Press a key, or this ends in %s, with your game saved.", msg.Left.Round(time.Second))
	case term.NewsMsg:
		m.hear()
	case formMsg:
		m.game.panel.takeForm(msg)
	case doneMsg:
		m.endWait(msg)
	case slowMsg:
		msg.wait.slow = true
		return msg.wait == m.wait
	case term.AlarmMsg:
		if !m.Alarm().IsZero() {
			m.serve(m.top().(ticker).tick())
		}
	default:
		return false
	}
	return true
}

// spectate tells the console, and whoever is being followed, what the open screens are watching.
func (m *model) spectate() {
	player, watching := m.watched()
	m.console.SetWatching(watching)
	if presence := m.visit.Presence(); presence.Current().Watching != player {
		presence.SetWatching(player)
	}
}
