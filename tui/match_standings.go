package tui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A standingsScreen is every entry of a match: live until it closes, and then its results.
type standingsScreen struct {
	wordLine
	follower *match.Follower
	first    rules.Results // which may be newer than the follower's
	chosen   rules.PlayerID
}

func newStandingsScreen(m *model, r rules.Results) *standingsScreen {
	m.visit.Do(action.None{}) // this screen keeps moves from the board, so the seat need not
	s := &standingsScreen{first: r, follower: followMatch(m, match.Listed{Match: r.Match, Now: r.Now}), chosen: m.visit.Status().Player.ID}
	// In a small field, the game most worth studying is the best of the others'.
	rival := slices.IndexFunc(r.Entries, func(e rules.Entry) bool { return e.Player != s.chosen })
	if rival >= 0 && len(r.Entries) <= match.SmallField {
		s.chosen = r.Entries[rival].Player
	}
	// What was half typed as the match closed is the start of this screen's line.
	s.input, m.game.input = m.game.input, editor{}
	return s
}

func (s *standingsScreen) close(*model) { s.follower.Close() }

func (s *standingsScreen) results() rules.Results {
	r, _ := s.follower.Results()
	if !r.Now.After(s.first.Now) && r.State() == s.first.State() && len(r.Entries) <= len(s.first.Entries) {
		return s.first
	}
	return r
}

func (s *standingsScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	r := s.results()
	place, _ := r.Place(s.chosen)
	by, scrolls := scroll(key, m.bodyRows()/2)
	_, isMove := prompt.ParseMove(s.input.String())
	switch {
	case scrolls && len(s.input.text) == 0 && len(r.Entries) > 0:
		s.chosen = r.Entries[clamp(place+by, 0, len(r.Entries)-1)].Player
		return nil
	case key.String() == "enter" && isMove && !m.visit.Asking().IsQuestion():
		s.input = editor{}
		m.fail(noBoardHere(r))
		return nil
	}
	cmd, used := s.edit(m, key)
	switch {
	case used:
		return cmd
	case key.String() == "enter" && len(r.Entries) > 0:
		return reviewEntry(m, r.Entries[place])
	case key.String() == "esc":
		m.pop()
	}
	return nil
}

func noBoardHere(r rules.Results) error {
	if r.TimeUp() {
		return errors.New("the match has closed, so that was not played: press Esc for your own game")
	}
	return errors.New("that was not played, since no board is showing: press Esc for your game")
}

func reviewEntry(m *model, e rules.Entry) tea.Cmd {
	return m.do(action.Review{Game: e.Game})
}

func (s *standingsScreen) draw(m *model) page {
	l, r, player := m.look, s.results(), m.visit.Status().Player.ID
	p := page{title: l.matchTitle(r, m.width)}
	rows := m.bodyRows() - 2 // a prompt, and a second row of message
	_, competing := m.visit.Contest()
	own, entered := r.EntryOf(player)
	closed := r.State() == rules.MatchClosed

	p.selectable = !closed && r.Match.Kind == rules.Challenge
	p.add(m, "")
	if closed && own.Rank == 1 && len(r.Entries) > 1 && rows-len(r.Entries) >= largeHeight+6 {
		p.headline(m, "You won", largeHeight)
		p.add(m, "")
	}
	p.centre(m, l.good, wording.MatchVerdict(r, player))
	p.centre(m, l.dim, whatNext(m, r))
	p.add(m, "")
	s.entries(m, &p, r, rows-len(p.body)-1)

	p.keys = []keyHelp{{"Up/Down", "scroll"}, {"Esc", "your game"}, {"?", "help"}}
	prompt := "Type a word, or press Esc for your game --> "
	if closed && entered {
		p.keys = []keyHelp{{"Up/Down", "choose"}, {"Enter", "review"}, {"Esc", "your game"}, {"?", "help"}}
	}
	if closed && entered && r.Match.Kind == rules.Race && !competing {
		p.keys = slices.Insert(p.keys, 0, keyHelp{"rematch", "race again"})
		prompt = "Type rematch, or press Enter to review a game --> "
	}
	s.drawPrompt(m, &p, prompt)
	return p
}

// whatNext is the line under the verdict.
func whatNext(m *model, r rules.Results) string {
	playing := 0
	for _, e := range r.Entries {
		if e.Status == rules.EntryPlaying {
			playing++
		}
	}
	switch {
	case r.Match.Rematch != 0:
		return "There is a rematch: " + r.Match.Rematch.String() + "."
	case r.State() == rules.MatchClosed:
		return fmt.Sprintf("%s on %s, where par is %d.", wording.Count(len(r.Entries), "player"), r.Match.Size, r.Match.Par)
	case r.Match.Kind == rules.Challenge:
		return m.visit.Hub().HowToJoin(r.Match)[0]
	}
	return fmt.Sprintf("%d of %d still playing.", playing, len(r.Entries))
}

// entries adds the part of the table around the chosen entry, with a bar in each row.
func (s *standingsScreen) entries(m *model, p *page, r rules.Results, rows int) {
	rows = max(rows, 1)
	place, _ := r.Place(s.chosen)
	first := clamp(place-rows/2, 0, len(r.Entries)-rows)
	shown := r.Entries[first:min(first+rows, len(r.Entries))]
	table := wording.Table{Columns: []wording.Column{
		{Title: "Rank", Kind: wording.Number}, {Title: "Player", Kind: wording.Name}, {Title: "Cleared", Kind: wording.Number},
		{Spare: 1}, {Title: "Time", Kind: wording.Number}, {Title: "Status", Spare: 2},
	}}
	barWidth := clamp(m.width-62, 8, 40)
	for _, e := range shown {
		filled := clamp(e.Cleared*barWidth/max(r.Match.Par, 1), 0, barWidth)
		bar := strings.Repeat(m.look.full, filled) + spaces(barWidth-filled)
		table.Rows = append(table.Rows, []string{wording.EntryRank(e), e.Name, strconv.Itoa(e.Cleared), bar, wording.Elapsed(e.Took), string(e.Status)})
	}
	player := m.visit.Status().Player.ID
	p.list(m, picker{
		table: table, chosen: place - first,
		own:    func(row int) bool { return shown[row].Player == player },
		choose: func(row int) { s.chosen = shown[row].Player },
		open:   func() tea.Cmd { return reviewEntry(m, r.Entries[place]) },
	})
}
