package tui

import (
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A lobbyScreen is the wait for a match, and then its countdown.
type lobbyScreen struct {
	promptLine
	address  wording.Address
	follower *match.Follower
}

func newLobbyScreen(from source, line promptLine, listed match.Listed) *lobbyScreen {
	return &lobbyScreen{line, from.Address, from.followMatch(listed)}
}

func (s *lobbyScreen) close() { s.follower.Close() }

func (s *lobbyScreen) key(key tea.KeyPressMsg, _ display) request {
	r, used := s.edit(key)
	if !used && key.String() == "esc" {
		return action.Leave{}
	}
	return r
}

func (s *lobbyScreen) draw(d display) page {
	l, player := d.look, s.visit.Status().Player.ID
	r, _ := s.follower.Results()
	p := page{display: d, title: l.matchTitle(r, d.width), keys: []keyHelp{{"Esc", "leave"}, {"?", "help"}}}
	p.selectable = !r.Match.Duel
	rows := d.bodyRows() - 2 // a prompt, and a second row of message
	switch {
	case r.Match.Seeking(r.Now), r.Match.Duel && r.Match.Opens.IsZero():
		p.body = make([]string, rows/3)
		p.headline("Duel", min(rows/2, largeHeight))
		p.add("")
		p.centre(l.accent, wording.Awaited(r, player))
	case r.State() != rules.MatchWaiting || r.Match.CountingDown(r.Now):
		p.countdown(r, rows)
		if r.Match.Computer != 0 {
			p.centre(l.accent, wording.Awaited(r, player))
		}
	default:
		p.invitation(s.address, r, min(rows-12, 2*largeHeight))
		p.centre(l.dim, terms(r))
		p.centre(l.accent, wording.Awaited(r, player))
		p.add("")
		p.waiters(r, player, rows-len(p.body))
	}
	if s.visit.Asking().For == event.TheStart {
		p.keys = append([]keyHelp{{"start", "begin the countdown"}}, p.keys...)
	}
	s.drawPrompt(&p, prompt.Text(s.visit.Asking()))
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
func (p *page) invitation(address wording.Address, r rules.Results, rows int) {
	p.add("")
	p.headline(r.Match.Code.String(), rows)
	p.add("")
	p.centre(p.bold, address.Join(r.Match.Code))
	if address.Play != "" {
		p.centre(p.bold, address.JoinLink(r.Match.Code))
	}
	p.add("")
}

func (p *page) countdown(r rules.Results, rows int) {
	text := "GO"
	if r.State() == rules.MatchWaiting {
		text = strconv.Itoa(int(match.TimeLeft(r.Match, r.Now) / time.Second))
	}
	large := (rows - 5) / largeHeight * largeHeight
	p.body = make([]string, max((rows-large-3)/2, 0))
	p.headline(text, large)
	p.add("")
	p.centre(p.bold, wording.MatchGoal)
	p.centre("", wording.Rules()[0])
}

// waiters adds who is in a lobby, as many as fit in so many rows.
func (p *page) waiters(r rules.Results, player rules.PlayerID, rows int) {
	l := p.look
	p.centre(l.bold, strconv.Itoa(len(r.Lobby))+" here")
	const columnWidth = 19
	across := max((p.width-2)/columnWidth, 1)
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
		p.body = append(p.body, spaces((p.width-across*columnWidth)/2)+line)
	}
}
