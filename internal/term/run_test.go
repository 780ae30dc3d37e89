package term

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A typist shows what has been typed or clicked. It copies that at Tab, and quits at q.
type typist struct {
	text  string
	width int
}

func (typist) Init() tea.Cmd { return nil }

func (m typist) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width = msg.Width
	case tea.MouseClickMsg:
		m.text += fmt.Sprintf("(%d,%d)", msg.X, msg.Y)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "q", "ctrl+c":
			return m, tea.Quit
		case "tab":
			return m, tea.SetClipboard(m.text)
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

// A hooked model is a typist that calls a function before each key.
type hooked struct {
	typist
	before func(key string)
}

func (m hooked) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	key, isKey := msg.(tea.KeyPressMsg)
	if isKey {
		m.before(key.String())
	}
	next, cmd := m.typist.Update(msg)
	m.typist = next.(typist)
	return m, cmd
}

// start runs a model in the background, and returns when it has settled.
func (p *pipe) start(t *testing.T, model tea.Model) {
	go func() { _, _ = p.Run(t.Context(), model) }()
	synctest.Wait()
}

// press sends keys, and returns when all that they cause has been done.
func (p *pipe) press(keys string) {
	p.send(keys)
	synctest.Wait()
}

// shows returns the rows of a terminal that has been sent output.
func shows(output string, width, height int) []string {
	terminal := vt.NewEmulator(width, height)
	_, _ = terminal.WriteString(output)
	return strings.Split(terminal.String(), "\n")
}

func TestAKeyIsOneWriteAtOnceAndIdlenessIsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, xterm256)
		p.start(t, typist{})
		first := p.written()
		if len(first) != 1 || !strings.Contains(first[0], strings.Repeat("-", 80)) {
			t.Errorf("the first screen is %q", first)
		}
		p.press("a")
		got := p.written()
		if len(got) != 1 || got[0] != "a" {
			t.Errorf("a key wrote %q", got)
		}
		time.Sleep(time.Hour)
		got = p.written()
		if len(got) != 0 {
			t.Errorf("an idle hour wrote %q", got)
		}
	})
}

func TestALargeWindowIsCentredAndSoAreItsClicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, xterm256)
		p.start(t, typist{})
		p.Resize(MaxWidth+40, MaxHeight+10)
		p.press("\x1b[<0;21;6M\x1b[<0;3;6M\x1b[<0;25;2M\x1b[<0;30;8M")
		rows := shows(p.output(), MaxWidth+40, MaxHeight+10)
		margin := strings.Repeat(" ", 20)
		if strings.TrimRight(rows[5], " ") != margin+strings.Repeat("-", MaxWidth) || strings.TrimRight(rows[6], " ") != margin+"typed:(0,0)(9,2)" {
			t.Errorf("the screen is\n%s", strings.Join(rows, "\n"))
		}
	})
}

func TestASlowClientGetsTheNewestFrameAndHoldsUpNoKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, handled := connect(t, xterm256), 0
		p.start(t, hooked{before: func(string) { handled++ }})
		first := p.output()
		resume := p.stopReading()
		for range 50 {
			p.press("a")
			time.Sleep(time.Second)
		}
		synctest.Wait()
		if handled != 50 {
			t.Errorf("%d keys were handled while the client was not reading", handled)
		}
		resume()
		synctest.Wait()
		late := p.written()
		rows := shows(first+strings.Join(late, ""), 80, 24)
		if len(late) != 2 || strings.TrimSpace(rows[1]) != "typed:"+strings.Repeat("a", 50) {
			t.Errorf("want the frame that was stuck and then the newest, got %q", late)
		}
	})
}

// A flicker changes its whole screen at each key.
type flicker struct{ letter string }

func (flicker) Init() tea.Cmd { return nil }

func (m flicker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	key, isKey := msg.(tea.KeyPressMsg)
	if isKey {
		m.letter = key.Text
	}
	return m, nil
}

func (m flicker) View() tea.View {
	return tea.View{Content: strings.Repeat(strings.Repeat(m.letter, 80)+"\n", 24), AltScreen: true}
}

func TestNoBacklogBuildsUpOnASlowLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, caughtUp := xterm256, make(chan struct{})
		client.Ping = func() { <-caughtUp }
		p := connect(t, client)
		p.start(t, flicker{})
		for range 100 {
			for _, key := range []string{"a", "b"} {
				p.press(key)
				time.Sleep(20 * time.Millisecond)
			}
		}
		p.press("z")
		inFlight := p.output()
		close(caughtUp)
		synctest.Wait()
		rows := shows(inFlight+p.output(), 80, 24)
		if len(inFlight) > 3*bytesPerPing || rows[23] != strings.Repeat("z", 80) {
			t.Errorf("%d bytes were sent ahead of the client, which ends up showing %q", len(inFlight), rows[23])
		}
	})
}

func TestClipboard(t *testing.T) {
	for name, want := range map[string]string{"xterm": ansi.SetSystemClipboard("ab"), "vt100": "", "linux": ""} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, Client{Terminal: true, Env: []string{"TERM=" + name}})
			p.start(t, typist{})
			p.press("ab")
			p.output()
			p.press("\t")
			got := p.output()
			if got != want {
				t.Errorf("%s was sent %q", name, got)
			}
		})
	}
}

// The guard reads the text out of a private type, which an upgrade could change.
func TestBubbleTeasClipboardMessageIsItsText(t *testing.T) {
	msg := reflect.ValueOf(tea.SetClipboard("text")())
	if msg.Type() != clipboardMsg || msg.Kind() != reflect.String || msg.String() != "text" {
		t.Errorf("the message is now %#v", msg)
	}
}
