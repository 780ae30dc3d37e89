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
	promptLine
	address  wording.Address
	follower *match.Follower
	first    rules.Results // which may be newer than the follower's
	chosen   rules.PlayerID
}

func newStandingsScreen(from source, line promptLine, r rules.Results) *standingsScreen {
	s := &standingsScreen{line, from.Address, from.followMatch(match.Listed{Match: r.Match, Now: r.Now}), r, line.visit.Status().Player.ID}
	// In a small field, the game most worth studying is the best of the others'.
	rival := slices.IndexFunc(r.Entries, func(e rules.Entry) bool { return e.Player != s.chosen })
	if rival >= 0 && len(r.Entries) <= match.SmallField {
		s.chosen = r.Entries[rival].Player
	}
	return s
}

func (s *standingsScreen) close() { s.follower.Close() }

func (s *standingsScreen) results() rules.Results {
	r, gone := s.follower.Results()
	if !gone && !r.Now.After(s.first.Now) && r.State() == s.first.State() && len(r.Entries) <= len(s.first.Entries) {
		return s.first
	}
	return r
}

func (s *standingsScreen) key(key tea.KeyPressMsg, d display) request {
	r := s.results()
	place, _ := r.Place(s.chosen)
	by, scrolls := scroll(key, d.bodyRows()/2)
	_, isMove := prompt.ParseMove(s.input.String())
	switch {
	case scrolls && len(s.input.text) == 0 && len(r.Entries) > 0:
		s.chosen = r.Entries[clamp(place+by, 0, len(r.Entries)-1)].Player
		return nil
	case key.String() == "enter" && isMove && !s.visit.Asking().IsQuestion():
		s.input = editor{}
		return noBoardHere(r)
	}
	typed, used := s.edit(key)
	switch {
	case used:
		return typed
	case key.String() == "enter" && len(r.Entries) > 0:
		return action.Review{Game: r.Entries[place].Game}
	case key.String() == "esc":
		return back{}
	}
	return nil
}

func noBoardHere(r rules.Results) error {
	if r.TimeUp() {
		return errors.New("the match has closed, so that was not played: press Esc for your own game")
	}
	return errors.New("that was not played, since no board is showing: press Esc for your game")
}

func (s *standingsScreen) draw(d display) page {
	l, r, player := d.look, s.results(), s.visit.Status().Player.ID
	p := page{display: d, title: l.matchTitle(r, d.width)}
	rows := d.bodyRows() - 2 // a prompt, and a second row of message
	_, competing := s.visit.Contest()
	own, entered := r.EntryOf(player)
	closed := r.State() == rules.MatchClosed

	p.selectable = !closed && r.Match.Kind == rules.Challenge
	p.add("")
	if closed && own.Rank == 1 && len(r.Entries) > 1 && rows-len(r.Entries) >= largeHeight+6 {
		p.headline("You won", largeHeight)
		p.add("")
	}
	if err := s.follower.Err(); err != nil {
		p.centre(l.bad, wording.Error(err))
	} else {
		p.centre(l.good, wording.MatchVerdict(r, player))
		for _, line := range s.whatNext(r) {
			p.centre(l.dim, line)
		}
		p.add("")
		s.entries(&p, r, rows-len(p.body)-1)
	}

	p.keys = []keyHelp{{"Up/Down", "scroll"}, {"Esc", "your game"}, {"?", "help"}}
	prompt := "Type a word, or press Esc for your game --> "
	if closed && entered {
		p.keys = []keyHelp{{"Up/Down", "choose"}, {"Enter", "review"}, {"Esc", "your game"}, {"?", "help"}}
	}
	if closed && entered && r.Match.Kind == rules.Race && !competing {
		p.keys = slices.Insert(p.keys, 0, keyHelp{"rematch", "race again"})
		prompt = "Type rematch, or press Enter to review a game --> "
	}
	s.drawPrompt(&p, prompt)
	return p
}

// whatNext goes under the verdict.
func (s *standingsScreen) whatNext(r rules.Results) []string {
	playing := 0
	for _, e := range r.Entries {
		if e.Status == rules.EntryPlaying {
			playing++
		}
	}
	switch {
	case r.Match.Rematch != 0:
		return []string{"There is a rematch: " + r.Match.Rematch.String() + "."}
	case r.State() == rules.MatchClosed:
		return []string{fmt.Sprintf("%s on %s, where the best possible is %d.", wording.Count(len(r.Entries), "player"), r.Match.Size, r.Match.Par)}
	case r.Match.Kind == rules.Challenge:
		return s.address.HowToJoin(r.Match.Code)
	}
	return []string{fmt.Sprintf("%d of %d still playing.", playing, len(r.Entries))}
}

// entries adds the part of the table around the chosen entry, with a bar in each row.
func (s *standingsScreen) entries(p *page, r rules.Results, rows int) {
	rows = max(rows, 1)
	place, _ := r.Place(s.chosen)
	first := clamp(place-rows/2, 0, len(r.Entries)-rows)
	shown := r.Entries[first:min(first+rows, len(r.Entries))]
	table := wording.Table{Columns: []wording.Column{
		{Title: "Rank", Kind: wording.Number}, {Title: "Player", Kind: wording.Name}, {Title: "Cleared", Kind: wording.Number},
		{Spare: 1}, {Title: "Time", Kind: wording.Number}, {Title: "Status", Spare: 2},
	}}
	barWidth := clamp(p.width-62, 8, 40)
	for _, e := range shown {
		filled := clamp(e.Cleared*barWidth/max(r.Match.Par, 1), 0, barWidth)
		bar := strings.Repeat(p.full, filled) + spaces(barWidth-filled)
		table.Rows = append(table.Rows, []string{wording.EntryRank(e), e.Name, strconv.Itoa(e.Cleared), bar, wording.Elapsed(e.Took), string(e.Status)})
	}
	player := s.visit.Status().Player.ID
	p.list(picker{
		table: table, chosen: place - first,
		own:    func(row int) bool { return shown[row].Player == player },
		choose: func(row int) { s.chosen = shown[row].Player },
		open:   func() request { return action.Review{Game: r.Entries[place].Game} },
	})
}
