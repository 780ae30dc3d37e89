package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A listScreen draws the open game's undo list, and lets undo and redo be seen moving its head.
type listScreen struct {
	visit visitState
	view  listView
}

func (s *listScreen) key(key tea.KeyPressMsg, _ display) request {
	switch keyName(key) {
	case "u", "ctrl+z":
		s.view = listView{}
		return inPlace{action.Undo{}}
	case "y", "ctrl+y":
		s.view = listView{}
		return inPlace{action.Redo{}}
	}
	s.view.key(key, s.visit.Status().Position.Game)
	return backOn(key)
}

func (s *listScreen) draw(d display) page {
	p := s.view.draw(d, s.visit.Status().Position.Game)
	p.title = d.bold.on("The undo list")
	p.keys = []keyHelp{{"u", "undo"}, {"y", "redo"}, {"Left/Right", "scroll"}, {"Esc", "back"}}
	return p
}

// A listView is a row of nodes: those that redo would bring back, then the head,
// and on to the start. Each points to the one before it in the game.
type listView struct {
	scroll int // nodes to the right of where the view would be
}

func (v *listView) key(key tea.KeyPressMsg, game engine.Game) {
	list, undone := rules.UndoList(game)
	by := map[string]int{"left": -1, "right": 1, "home": -len(list) - len(undone), "end": len(list) + len(undone)}[key.String()]
	v.scroll = clamp(v.scroll+by, -len(undone), len(list)-1)
}

const (
	nodeLink  = 4 // the arrow between two nodes
	nodeLabel = 12
	nodeFrame = 4 // rows: two borders, a rule and the pointer
	nilLink   = "nil"
)

// nodeShape picks the largest tiles that leave room for three nodes.
func (d display) nodeShape(size engine.Size) (tileWidth, inner, fit int) {
	for tileWidth = 3; ; tileWidth-- {
		inner = max(tileWidth*size.Cols, nodeLabel)
		fit = (d.width - 2 - len(nilLink)) / (inner + 2 + nodeLink)
		if fit >= 3 || tileWidth == 1 {
			return tileWidth, inner, max(fit, 1)
		}
	}
}

func (v *listView) draw(d display, game engine.Game) page {
	l, size := d.look, game.Board().Size()
	list, undone := rules.UndoList(game)
	slices.Reverse(undone)
	nodes, head := slices.Concat(undone, list), len(undone)
	tileWidth, inner, fit := d.nodeShape(size)
	first := clamp(head-min(1, fit-1)+v.scroll, 0, max(len(nodes)-fit, 0))
	shown := nodes[first:min(first+fit, len(nodes))]

	pointers := ""
	rows := make([]string, size.Rows+nodeFrame)
	for i, node := range shown {
		style, pointer := paint(""), ""
		if first+i == head {
			style, pointer = l.accent, l.brand.on(" head ")+l.accent.on(l.either(" ▼", " v"))
		} else if first+i < head {
			style, pointer = l.dim, l.dim.on("undone")
		}
		pointers += pad(centred(pointer, inner+2), inner+2+nodeLink)
		for row, line := range l.node(node, style, first+i < head, tileWidth, inner) {
			rows[row] += line
		}
	}
	end := l.bold.on(nilLink)
	if first+len(shown) < len(nodes) {
		end = l.dim.on("...")
	}
	rows[len(rows)-2] += end

	p := page{display: d, needHeight: len(rows) + 3}
	spare := d.bodyRows() - len(rows) - 1
	if spare >= 3 {
		p.add("", l.fit(wording.UndoList(game), d.width-2))
		p.body = append(p.body, make([]string, clamp((spare-6)/2, 1, spare))...)
	} else if spare >= 1 {
		p.add(l.fit(wording.UndoList(game), d.width-2))
	}
	margin := spaces((d.width - 2 - len(shown)*(inner+2+nodeLink) - len(nilLink)) / 2)
	for _, line := range append([]string{pointers}, rows...) {
		p.add(margin + strings.TrimRight(line, " "))
	}
	p.message = []string{l.fit(l.dim.on(listLegend(undone, first)), d.width-2)}
	return p
}

func listLegend(undone []rules.Node, hidden int) string {
	switch {
	case len(undone) > 0:
		return fmt.Sprintf("Redo would bring back [%s]. A new move drops %s.", wording.Node(undone[len(undone)-1]), wording.Count(len(undone), "undone node"))
	case hidden > 0:
		return fmt.Sprintf("The head is %s to the left.", wording.Count(hidden, "node"))
	}
	return "Each node: move number, the move that led there, squares cleared."
}

func (l *look) either(unicode, ascii string) string {
	if l.unicode {
		return unicode
	}
	return ascii
}

// node draws a box and the arrow that leaves it, in lines of one width.
func (l *look) node(n rules.Node, style paint, undone bool, tileWidth, inner int) []string {
	across, down, joints := l.across, l.down, []rune(l.either("╭╮├┤╰╯", "++++++"))
	if undone {
		across, down = l.either("╌", "."), l.either("╎", ":")
	}
	gap := spaces(nodeLink)
	rule := func(joint int, label string) string {
		fill := inner - len(label)
		left, right := string(joints[joint])+strings.Repeat(across, fill/2), strings.Repeat(across, fill-fill/2)+string(joints[joint+1])
		return style.on(left) + cmp.Or(style, l.bold).on(label) + style.on(right) + gap
	}
	lines := []string{rule(0, " "+wording.Node(n)+" ")}
	size := n.Board.Size()
	for row := range size.Rows {
		var b brush
		for col := range size.Cols {
			symbol := n.Board.Symbol(engine.Square{Row: row, Col: col})
			b.put(l.tile[symbol], spaces((tileWidth-1)/2)+symbol.String()+spaces(tileWidth/2))
		}
		b.put("", "")
		lines = append(lines, style.on(down)+pad(centred(b.String(), inner), inner)+style.on(down)+gap)
	}
	arrow := l.either("●", "o") + strings.Repeat(l.across, nodeLink) + l.either("▶", ">") + " "
	pointer := style.on(down) + pad(" prev", inner-2) + cmp.Or(style, l.bold).on(arrow)
	return append(lines, rule(2, ""), pointer, rule(4, ""))
}
