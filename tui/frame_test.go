package tui

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/testkit/database"
)

// These tests look at frames before the renderer, which would crop one that is too large.

func testModel(t testing.TB, locale string) *model {
	t.Helper()
	return arrive(t, testHub(t), locale, nil)
}

func testHub(t testing.TB) *app.Hub {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := store.Open(t.Context(), database.SQLite(t))
	check(err)
	t.Cleanup(func() { check(s.Close()) })
	random := rand.New(rand.NewPCG(1, 2))
	hub, err := app.New(t.Context(), app.Config{Store: s, Deal: func(size engine.Size) engine.Board { return engine.Deal(size, random) }})
	check(err)
	t.Cleanup(func() { check(hub.Close()) })
	return hub
}

// arrive is a guest who has come to do something.
func arrive(t testing.TB, hub *app.Hub, locale string, first action.Action) *model {
	t.Helper()
	session, err := hub.Accounts.Identify(t.Context(), account.Caller{})
	if err != nil {
		t.Fatal(err)
	}
	visit := play.New(t.Context(), hub, session)
	t.Cleanup(visit.Close)
	console := term.New(t.Context(), term.Client{In: strings.NewReader(""), Out: io.Discard, Terminal: true, Env: []string{"TERM=xterm-256color", "LANG=" + locale}})
	t.Cleanup(console.Close)
	m := newModel(t.Context(), console, visit, visit.Start(first))
	t.Cleanup(m.close)
	m.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	return m
}

// line types at the prompt, and waits for any slow answer.
func (m *model) line(text string) {
	m.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	m.popAll()
	m.game.input.set(text)
	m.send(tea.KeyPressMsg{Code: tea.KeyEnter})
}

// send is Update, followed by whatever the next key would wait for.
func (m *model) send(msg tea.Msg) {
	m.Update(msg)
	for m.wait != nil || m.visit.Status().Working {
		if m.wait != nil && m.wait.read != nil {
			m.Update(doneMsg{m.wait, m.wait.read(m.source.ctx)})
		} else {
			<-m.visit.Wake()
			m.Update(term.NewsMsg{})
		}
	}
}

func (m *model) finishGame() {
	for game := m.visit.Status().Game.ID; m.visit.Status().Game.ID == game; {
		m.line(m.visit.Status().Position.Board().Moves()[0].String())
	}
}

func checkFrame(t *testing.T, m *model) {
	t.Helper()
	lines := strings.Split(m.frame.text(), "\n")
	fits := len(lines) <= m.window.Height
	for _, line := range lines {
		fits = fits && ansi.StringWidth(line) <= m.window.Width && m.display.legible(line) == line
	}
	if tooSmall := strings.HasPrefix(m.frame.text(), "Too small"); !fits || tooSmall && m.display.width >= 80 && m.display.height >= 24 {
		t.Fatalf("a %T does not suit %v:\n%s", m.top(), m.window, ansi.Strip(m.frame.text()))
	}
}

func TestEveryFrameFitsItsWindow(t *testing.T) {
	t.Parallel()
	lines := []string{
		"", "top", "top 6x8 total", "games", "replay", "review", "watch", "settings", "help", "whoami", "link", "code", "size 14x16", "size 6x8", "retry", "x",
		"board aaa", "name " + strings.Repeat("鳥", 20), "name " + strings.Repeat("W", 20), strings.Repeat("鳥 ", 99),
	}
	keys := []rune{
		tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyTab, tea.KeyEnter, tea.KeyEnter, tea.KeyHome, tea.KeyEnd, tea.KeyPgUp, tea.KeyPgDown,
		tea.KeyBackspace, tea.KeyEscape, ' ', 'a', 'b', 'c', 'd', 'g', 'p', 's', 't', '1', '?', '鳥',
	}
	for seed, locale := range []string{"C", "C.UTF-8"} {
		t.Run(locale, func(t *testing.T) {
			t.Parallel()
			m, random := testModel(t, locale), rand.New(rand.NewPCG(uint64(seed), 0))
			resize := func() {
				m.send(tea.WindowSizeMsg{Width: 1 + random.IntN(term.MaxWidth), Height: 1 + random.IntN(term.MaxHeight)})
				checkFrame(t, m)
			}
			for range 5 {
				for range 60 {
					resize()
				}
				m.finishGame()
			}
			m.line("size 6x8")
			m.finishGame() // so that reviews are quick
			for range 150 {
				m.line(lines[random.IntN(len(lines))])
				for range 15 {
					resize()
					if key := keys[random.IntN(len(keys))]; key > ' ' && key != tea.KeyBackspace && key < tea.KeyExtended {
						m.send(tea.KeyPressMsg{Code: key, Text: string(key)})
					} else {
						m.send(tea.KeyPressMsg{Code: key})
					}
					checkFrame(t, m)
					m.send(tea.MouseClickMsg{X: random.IntN(m.display.width), Y: random.IntN(m.display.height), Button: tea.MouseLeft})
					checkFrame(t, m)
				}
				for len(m.stack) > 0 {
					m.pop()
				}
			}
		})
	}
}

func TestTheScreenAgreesWithTheVisitWhateverIsPressed(t *testing.T) {
	t.Parallel()
	hub := testHub(t)
	lobby := arrive(t, hub, "C", action.Race{Public: true}).visit.Status().Match
	challenge := arrive(t, hub, "C", action.Challenge{}).visit.Status().Match
	words := []string{"x", "leave", "ladder", "join " + lobby.String(), "join " + challenge.String(), "standings", "whoami", "logout", "r", "retry", "puzzle rated", "password"}
	keys := []rune{tea.KeyEscape, tea.KeyEnter, tea.KeyEnter, tea.KeyTab, tea.KeyDown, 'x', 'q', '1', '3', '4', '5', '?'}
	windows := []tea.WindowSizeMsg{{Width: 30, Height: 10}, {Width: 40, Height: 16}, {Width: 80, Height: 24}, {Width: 104, Height: 38}}
	waysIn := []action.Action{nil, action.Join{Code: lobby}, action.Join{Code: challenge}, action.Puzzle{}, action.Daily{}, action.Race{}, action.Duel{}}
	for seed, first := range slices.Repeat(waysIn, 2) {
		m, random := arrive(t, hub, "C", first), rand.New(rand.NewPCG(uint64(seed), 25))
		for range 300 {
			switch key := keys[random.IntN(len(keys))]; random.IntN(6) {
			case 0:
				m.send(windows[random.IntN(len(windows))])
			case 1:
				m.send(tea.MouseClickMsg{X: random.IntN(m.display.width), Y: random.IntN(m.display.height), Button: tea.MouseLeft})
			case 2:
				if input := m.typed(); input != nil && !m.visit.Asking().IsQuestion() {
					input.set(words[random.IntN(len(words))])
					m.send(tea.KeyPressMsg{Code: tea.KeyEnter})
				}
			default:
				press := tea.KeyPressMsg{Code: key}
				if key > ' ' && key < tea.KeyExtended {
					press.Text = string(key)
				}
				m.send(press)
			}
			if m.leaving() { // as if the player had come back
				m.pop()
			}
			m.render()
			checkFrame(t, m)
			if ask := m.visit.Asking(); !ask.IsQuestion() && ask.InLobby() != (m.lobby != nil) {
				t.Fatalf("from %T, the visit asks %v over:\n%s", first, ask, ansi.Strip(m.frame.text()))
			}
		}
	}
}

func TestNothingTicksOnceTheBoardIsStill(t *testing.T) {
	t.Parallel()
	m := testModel(t, "C")
	m.line("board abc/abc/abc")
	alarmSet := func() bool { return !m.Alarm().IsZero() }
	m.line("cb")
	if !alarmSet() {
		t.Fatal("the move was not animated")
	}
	for frames := 1; alarmSet(); frames++ {
		if _, cmd := m.Update(term.AlarmMsg{}); cmd != nil || frames > 3 {
			t.Fatal("the animation goes on")
		}
	}
	if len(m.game.motion) > 0 {
		t.Error("the animation stopped short")
	}
	for _, msg := range []tea.Msg{tea.KeyPressMsg{Code: tea.KeyLeft}, tea.KeyPressMsg{Code: tea.KeyF1}, tea.WindowSizeMsg{Width: 90, Height: 30}} {
		if _, cmd := m.Update(msg); cmd != nil || alarmSet() {
			t.Errorf("%v starts something", msg)
		}
	}
}

func TestASlowAnswerCoversNoCodeAndTakesNoPassword(t *testing.T) {
	t.Parallel()
	m := testModel(t, "C")
	m.finishGame()
	for _, tt := range []struct{ line, stays string }{{"password", "New password:"}, {"x", "Before you go"}} {
		m.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
		m.game.input.set("review")
		m.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
		m.game.input.set(tt.line)
		m.send(tea.KeyPressMsg{Code: tea.KeyEnter}) // which hears of the review only after that
		if !strings.Contains(m.frame.text(), tt.stays) {
			t.Errorf("after %s:\n%s", tt.line, ansi.Strip(m.frame.text()))
		}
	}
}

func TestSquaresVanishFallAndSlide(t *testing.T) {
	t.Parallel()
	board, _ := engine.ParseBoard("abc/aad/aab/acc")
	var got []string
	for _, frame := range motion(event.Cleared{From: board, Group: board.Group(engine.Square{})}) {
		for row := range 4 {
			got = append(got, "")
			for col := range 3 {
				face := frame.squares[row][col].String()
				if frame.burst.Has(engine.Square{Row: row, Col: col}) {
					face = "*"
				}
				got[len(got)-1] += face
			}
		}
	}
	want := []string{
		"*+-", "**@", "**+", "*--",
		"  -", " +@", "  +", " --",
		"  -", "  @", " ++", " --",
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFallOfOneRowHasNoHalfwayFrame(t *testing.T) {
	t.Parallel()
	board, _ := engine.ParseBoard("bcd/aaa")
	frames := motion(event.Cleared{From: board, Group: board.Group(engine.Square{Row: 1})})
	if len(frames) != 1 || frames[0].burst.Len() != 3 {
		t.Errorf("got %d frames, want only the one in which the group bursts", len(frames))
	}
}
