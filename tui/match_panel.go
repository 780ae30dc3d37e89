package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/seat"
	"example.org/gridmatch/internal/wording"
)

// dressForMatch turns the game's page into a match's.
func (p *page) dressForMatch(c seat.Contest, y layout, address wording.Address) {
	p.title = p.matchTitle(c.Results, p.width)
	p.keys = []keyHelp{{"arrows", "pick"}, {"Tab", "next group"}, {"Enter", "clear it"}, {"u", "undo"}, {"leave", "the match"}, {"?", "help"}}
	switch {
	case p.message != nil:
	case y.panel == 0:
		// The board has no panel, so one line must do: the player, and then the best of the rest.
		own := slices.IndexFunc(c.Rivals, func(r match.Rival) bool { return r.Own })
		c.Rivals = slices.Concat(c.Rivals[own:own+1], c.Rivals[:own], c.Rivals[own+1:])
		p.message = []string{p.fit(wording.Scores(c.Rivals), p.width-2)}
	case c.Results.Match.Kind == rules.Challenge && len(c.Results.Entries) == 1:
		p.message = p.sentences(address.HowToJoin(c.Results.Match.Code), p.width-2, 2)
	}
}

// rivalsPanel has a bar for each rival: under their name if there are the rows,
// and otherwise beside it.
func (l *look) rivalsPanel(c seat.Contest, width, rows int) []string {
	par, rivals := c.Results.Match.Par, c.Rivals
	players := wording.Count(max(len(c.Results.Entries), len(rivals)), "player")
	lines := []string{l.apart(l.bold.on(players), l.dim.on("of "+strconv.Itoa(par)), width)}
	roomy := 2*len(rivals) < rows
	recorded := false
	for i, rival := range rivals {
		// The player's own row is never the one that is left out.
		if !roomy && i >= rows-3 && !rival.Own {
			continue
		}
		recorded = recorded || rival.Recorded
		if roomy {
			lines = append(lines, l.rivalLine(rival, width), l.rivalBar(rival, par, width))
		} else {
			lines = append(lines, l.rivalRow(rival, par, width))
		}
	}
	if recorded && !roomy {
		lines = append(lines, l.dim.on("* recorded"))
	}
	if len(rivals) < len(c.Results.Entries) {
		lines = append(lines, "", "standings"+l.dim.on(" shows all"))
	}
	return lines
}

func (l *look) rivalBar(rival match.Rival, par, width int) string {
	filled := clamp(rival.Cleared*width/max(par, 1), 0, width)
	style := paint("")
	if rival.Own {
		style = l.accent
	}
	return style.on(strings.Repeat(l.full, filled)) + l.dim.on(strings.Repeat(l.empty, width-filled))
}

func (l *look) rivalLine(rival match.Rival, width int) string {
	var remark string
	switch {
	case rival.Recorded:
		remark = "recorded "
	case rival.Own:
		remark = "you "
	case rival.Status == rules.EntryFinished:
		remark = "done "
	case rival.Status == rules.EntryUnfinished:
		remark = "left "
	}
	rank, score := wording.EntryRank(rival.Entry)+" ", fmt.Sprintf("%2d", rival.Cleared)
	name, room := rival.Name, width-len(rank)-len(remark)-len(score)-1
	if level := rival.Computer(); level > 0 && len(name) > room {
		name = fmt.Sprint("computer L", int(level)) // cutting its name would lose the level
	}
	name = l.name(name, room)
	if rival.Own {
		name, score = l.accent.on(name), l.accent.on(score)
	}
	return l.apart(l.dim.on(rank)+name, l.dim.on(remark)+score, width)
}

func (l *look) rivalRow(rival match.Rival, par, width int) string {
	bar := width / 3
	rank, mark := fmt.Sprintf("%2s ", wording.EntryRank(rival.Entry)), ""
	if rival.Recorded {
		mark = "*"
	}
	room := width - bar - 5 - len(rank)
	name := l.name(rival.Name, room-len(mark)) + mark
	gap := spaces(room - ansi.StringWidth(name) + 1)
	if rival.Own {
		name = l.accent.on(name)
	}
	return l.dim.on(rank) + name + gap + l.rivalBar(rival, par, bar) + fmt.Sprintf(" %3d", rival.Cleared)
}
