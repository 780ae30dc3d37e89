package tui

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A sidePanel is what stands beside the board: the score, the rules and the leaders.
type sidePanel struct {
	table   rules.Table
	leaders *live.Subscription[query.Leaders]
}

// follow keeps the panel on the leaderboard of the game on the board.
func (p *sidePanel) follow(m *model, status *play.Status) {
	table := rules.Table{Size: status.Leaderboard().Size, Day: status.Game.Day}
	if table != p.table {
		p.close()
		p.table, p.leaders = table, m.visit.Hub().Queries.FollowLeaders(m.ctx, table, m.visit.WakeUp)
	}
}

func (p *sidePanel) close() {
	if p.leaders != nil {
		p.leaders.Close()
	}
}

func (p *sidePanel) draw(l *look, status *play.Status, width, rows int) []string {
	now := status.Position
	score := []string{l.apart(l.bold.on("Score"), fmt.Sprintf("%d of %d", now.Cleared(), now.Squares()), width), l.meter(now.Cleared(), now.Squares(), width)}
	if status.Target.Solved {
		score = append(score, l.wrap("", wording.Target(status.Target), width)...)
	}
	leaders := p.drawLeaders(l, status.Player.ID, width)
	var middle []string
	if status.Newcomer && status.Game.Rules().Ranks == rules.OnLadder {
		score = nil // which makes room for the rules
		middle = append([]string{l.bold.on("How to play")}, l.bullets(wording.Rules(), width)...)
	} else if status.Last != nil {
		middle = l.lastGame(status.Last, width, rows-len(score)-1-min(len(leaders), 4)-1)
	}
	var lines []string
	for _, section := range [][]string{score, middle, leaders} {
		if len(section) > 0 {
			lines = append(append(lines, section...), "")
		}
	}
	return lines[:len(lines)-1]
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

// lastGame keeps the end of a game in view while the next is played.
func (l *look) lastGame(r *query.Result, width, rows int) []string {
	standing := wording.Outcome(r.Game)
	if r.Standing.Rank > 0 {
		standing = fmt.Sprint("rank ", r.Standing.Rank)
	}
	lines := []string{l.apart(l.bold.on("Last game"), standing, width)}
	if r.Par.Solved {
		lines = append(lines, l.wrap("", wording.AgainstPar(r.Game.Cleared, r.Par), width)...)
	} else {
		lines = append(lines, fmt.Sprintf("%d of %d", r.Game.Cleared, r.Game.Squares))
	}
	remains := l.remains(r.Position.Board(), width)
	return slices.Concat(lines, remains[clamp(len(lines)+len(remains)-rows, 0, len(remains)):])
}
