package tui

import (
	"fmt"
	"strconv"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A sidePanel is what stands beside the board: the score, the rules and the leaders.
type sidePanel struct {
	source  source
	table   rules.Table
	leaders *live.Subscription[query.Leaders]
	company *live.Subscription[query.Company]

	form   rules.Form
	formOf formQuery
}

// A formQuery changes whenever the player's own form may have.
type formQuery struct {
	player     rules.PlayerID
	game       gamelog.ID
	parPending bool // of the game before
}

// A formMsg brings the player's form. Keys do not wait for it.
type formMsg struct {
	of   formQuery
	form rules.Form
}

func (p *sidePanel) loadForm(status *play.Status) tea.Cmd {
	wanted := formQuery{status.Player.ID, status.Game.ID, status.Last != nil && status.Last.ParPending}
	if wanted == p.formOf {
		return nil
	}
	p.formOf, p.form = wanted, rules.Form{}
	if status.Newcomer || status.Game.Rules().Ranks != rules.OnLadder {
		return nil
	}
	ctx, queries, size := p.source.ctx, p.source.Queries, status.Game.Size
	return func() tea.Msg {
		form, _ := queries.Form(ctx, wanted.player, size) // the panel does without
		return formMsg{wanted, form}
	}
}

func (p *sidePanel) takeForm(msg formMsg) {
	if msg.of == p.formOf {
		p.form = msg.form
	}
}

func (p *sidePanel) drawForm(l *look, width int) []string {
	switch form := p.form; {
	case form.Games < rules.FormNeeds:
		return nil
	case form.Rank > 0:
		return []string{l.apart(l.bold.on("Form"), fmt.Sprintf("%s%%, rank %d", form, form.Rank), width)}
	default:
		return []string{l.apart(l.bold.on("Form"), fmt.Sprintf("%s%% in %s", form, wording.Count(form.Games, "game")), width)}
	}
}

// follow keeps the panel on the leaderboard of the game on the board.
func (p *sidePanel) follow(status *play.Status) tea.Cmd {
	if status.Game.ID == 0 {
		return nil
	}
	table := rules.Table{Size: status.Leaderboard().Size, Day: status.Game.Day}
	if p.company == nil {
		p.company = p.source.Queries.FollowCompany(p.source.ctx, p.source.wake)
	}
	if table != p.table {
		if p.leaders != nil {
			p.leaders.Close()
		}
		p.table, p.leaders = table, p.source.Queries.FollowLeaders(p.source.ctx, table, p.source.wake)
	}
	return p.loadForm(status)
}

func (p *sidePanel) close() {
	if p.leaders != nil {
		p.leaders.Close()
		p.company.Close()
	}
}

func (p *sidePanel) draw(l *look, status *play.Status, width, rows int) []string {
	now := status.Position
	score := []string{l.apart(l.bold.on("Score"), fmt.Sprintf("%d of %d", now.Cleared(), now.Squares()), width), l.meter(now.Cleared(), now.Squares(), width)}
	if status.Target.Solved {
		score = append(score, l.wrap("", wording.Target(status.Target), width)...)
	}
	score = append(score, p.drawForm(l, width)...)
	leaders := p.drawLeaders(l, status.Player.ID, width)
	var middle []string
	if status.Newcomer && status.Game.Rules().Ranks == rules.OnLadder {
		score, leaders = nil, nil // the rules are enough for now
		middle = append([]string{l.bold.on("How to play GridMatch")}, l.bullets(howToPlay(status), width)...)
	} else if status.Pace.Game.ID != 0 {
		middle = l.pace(status, width)
	}
	var lines []string
	for _, section := range [][]string{score, p.drawLobby(l, width), middle, leaders} {
		if len(section) > 0 {
			lines = append(append(lines, section...), "")
		}
	}
	company := p.drawCompany(l, status.Player.ID, width)
	if len(company) == 0 || len(lines)+len(company) > rows {
		return lines[:len(lines)-1]
	}
	return append(lines, company...)
}

func (p *sidePanel) drawLeaders(l *look, player rules.PlayerID, width int) []string {
	title := "Top " + p.table.Size.String()
	if p.table.Day != "" {
		title = "Today's " + p.table.Size.String() + " daily"
	}
	lines := []string{l.bold.on(title)}
	leaders, known := p.leaders.Latest()
	for i, leader := range leaders.Rows {
		score := strconv.Itoa(leader.Cleared)
		rank, line := l.dim, l.apart(l.name(leader.Name, width-3-len(score)), score, width-2)
		if leader.Player == player {
			rank, line = l.accent, l.accent.on(line)
		}
		lines = append(lines, rank.on(strconv.Itoa(i+1))+" "+line)
	}
	if known && len(leaders.Rows) == 0 {
		lines = append(lines, l.dim.on("Be the first."))
	}
	return lines
}

// pace shows where the game that is being retried stood after as much time.
func (l *look) pace(status *play.Status, width int) []string {
	pace, score := status.Pace, strconv.Itoa(status.Pace.Cleared)
	if pace.Ended {
		score = "ended " + score
	}
	return []string{l.apart(wording.Whose(pace.Game, status.Player.ID), score, width), l.meter(pace.Cleared, pace.Game.Squares, width)}
}

func (p *sidePanel) drawLobby(l *look, width int) []string {
	company, _ := p.company.Latest()
	if company.Lobby.Code == 0 {
		return nil
	}
	wants := "race"
	if company.Lobby.Duel {
		wants = "duel"
	}
	return l.wrap(l.good, fmt.Sprintf("%s wants a %s: see tab %d.", l.name(company.Lobby.Owner, 20), wants, raceTab), width)
}

func (p *sidePanel) drawCompany(l *look, player rules.PlayerID, width int) []string {
	company, _ := p.company.Latest()
	names, more := company.Besides(player)
	if len(names) == 0 {
		return nil
	}
	// As many names as fit on one line, and at least one.
	line := l.name(names[0], width)
	for _, name := range names[1:] {
		longer := line + ", " + l.name(name, width)
		if ansi.StringWidth(longer) <= width {
			line = longer
		}
	}
	return []string{l.apart(l.bold.on("Also online"), strconv.Itoa(len(names)+more), width), l.dim.on(line)}
}
