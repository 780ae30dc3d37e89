package tui

import (
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A lobbyScreen is the wait for a match, and then its countdown.
type lobbyScreen struct {
	wordLine
	follower *match.Follower
}

func newLobbyScreen(m *model, listed match.Listed) *lobbyScreen {
	m.console.SetWatching(true) // waiting for a room to fill is not being idle
	return &lobbyScreen{follower: followMatch(m, listed)}
}

func (s *lobbyScreen) close(m *model) {
	s.follower.Close()
	m.console.SetWatching(false)
}

// load goes back to the game if the match has gone without opening.
func (s *lobbyScreen) load(m *model) {
	if !m.visit.Asking().InLobby() {
		m.pop()
	}
}

func (s *lobbyScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	cmd, used := s.edit(m, key)
	if !used && key.String() == "esc" {
		return m.backToGame(action.Leave{})
	}
	return cmd
}

func (s *lobbyScreen) draw(m *model) page {
	l, player := m.look, m.visit.Status().Player.ID
	r, _ := s.follower.Results()
	p := page{title: l.matchTitle(r, m.width), keys: []keyHelp{{"name", "change yours"}, {"Esc", "leave"}, {"?", "help"}}}
	p.selectable = true
	rows := m.bodyRows() - 2 // a prompt, and a second row of message
	if r.State() != rules.MatchWaiting || r.Match.CountingDown(r.Now) {
		p.countdown(m, r, rows)
	} else {
		p.invitation(m, r, min(rows-12, 2*largeHeight))
		p.centre(m, l.dim, terms(r))
		p.centre(m, l.accent, wording.Awaited(r, player))
		p.add(m, "")
		p.waiters(m, r, player, rows-len(p.body))
	}
	if r.Match.Owner == player && r.Match.Opens.IsZero() {
		p.keys = append([]keyHelp{{"start", "begin the countdown"}}, p.keys...)
	}
	s.drawPrompt(m, &p, prompt.Text(m.visit.Asking()))
	return p
}

// terms is the size and the clock of a match that has not opened.
func terms(r rules.Results) string {
	m := r.Match
	text := "One " + m.Size.String() + " board"
	switch {
	case !m.Opens.IsZero():
		return text + ", for " + wording.Length(m.Lasts()) + ". It opens in " + wording.TimeLeft(match.TimeLeft(m, r.Now)) + "."
	case m.Public:
		return text + ", for " + wording.Length(m.Lasts()) + ". Anybody can find it in matches."
	case m.Length > 0:
		return text + ", for " + wording.Length(m.Lasts()) + "."
	}
	return text + ", until " + m.Ends().Format(time.DateOnly+" 15:04") + "."
}

// invitation adds a match's code, in so many rows, and the command that joins it.
func (p *page) invitation(m *model, r rules.Results, rows int) {
	p.add(m, "")
	p.headline(m, r.Match.Code.String(), rows)
	p.add(m, "")
	p.centre(m, m.look.bold, m.visit.Hub().Address.Join(r.Match.Code))
	p.add(m, "")
}

func (p *page) countdown(m *model, r rules.Results, rows int) {
	text := "GO"
	if r.State() == rules.MatchWaiting {
		text = strconv.Itoa(int(match.TimeLeft(r.Match, r.Now) / time.Second))
	}
	large := (rows - 5) / largeHeight * largeHeight
	p.body = make([]string, max((rows-large-3)/2, 0))
	p.headline(m, text, large)
	p.add(m, "")
	p.centre(m, m.look.bold, wording.MatchGoal)
	p.centre(m, "", wording.Rules()[0])
}

// waiters adds who is in a lobby, as many as fit in so many rows.
func (p *page) waiters(m *model, r rules.Results, player rules.PlayerID, rows int) {
	l := m.look
	p.centre(m, l.bold, strconv.Itoa(len(r.Lobby))+" here")
	const columnWidth = 19
	across := max((m.width-2)/columnWidth, 1)
	if len(r.Lobby) < rows {
		across = 1
	}
	// In a crowd, the latest to arrive are the ones who look for their names.
	shown := r.Lobby[max(len(r.Lobby)-across*max(rows-1, 0), 0):]
	for first := 0; first < len(shown); first += across {
		line := ""
		for _, waiter := range shown[first:min(first+across, len(shown))] {
			name := l.name(waiter.Name, columnWidth-1)
			if waiter.Player == player {
				name = l.accent.on(name)
			}
			line += pad(centred(name, columnWidth), columnWidth)
		}
		p.body = append(p.body, spaces((m.width-across*columnWidth)/2)+line)
	}
}
