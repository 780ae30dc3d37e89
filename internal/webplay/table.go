package webplay

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// mostNodes is how much of the undo list is shown, from its head.
const mostNodes = 12

// A table is what events have told of the open game, and its status does not.
type table struct {
	seen    action.Seen
	line    []engine.Square
	via     *engine.Square // the move that has just been made or taken back
	hint    *engine.Square
	daily   string // its name
	verdict *puzzle.Result
}

func (t *table) follow(visit *play.Visit, status play.Status, events []event.Event) {
	seen, g := visit.Seen(), status.Game
	if seen != t.seen {
		line := status.Position.Line()
		t.via, t.hint = nil, nil
		switch {
		case seen.Game != t.seen.Game:
			*t = table{}
		case len(line) == len(t.line)+1:
			t.via = &line[len(t.line)]
		case len(line) == len(t.line)-1:
			t.via = &t.line[len(line)]
		}
		t.seen, t.line = seen, line
	}
	if g.Day != "" && t.daily == "" {
		number, _ := visit.Hub().Queries.DailyNumber(visit.Context(), g.Day) // without it, the day is named
		t.daily = wording.DailyName(g.Daily(), number)
	}
	if hint, found := event.Find[event.Hinted](events); found {
		t.hint = &hint.At
	}
	if ended, found := event.Find[event.PuzzleEnded](events); found {
		t.verdict = &ended.Result
	}
}

func (t *table) stage(visit *play.Visit, status play.Status) *stage {
	position, board := status.Position, status.Position.Board()
	s := &stage{Title: t.title(visit, status), Picture: pictureOf(board, t.via), Cleared: position.Cleared(), Squares: position.Squares()}
	if status.Watchers > 0 {
		s.Title += " · " + wording.Watchers(status.Watchers)
	}
	if t.verdict != nil && !t.verdict.Solved() {
		failure := t.verdict.Failure
		s.Picture = marked(failure.Board, failure.Played, new(failure.Works()), failure.Stranded)
		s.Cleared = s.Squares - failure.Board.Count()
	}
	if visit.Asking().For == event.NextPuzzle {
		return s
	}
	s.Seen = &seen{t.seen.Game.String(), t.seen.Events}
	if t.hint != nil {
		s.Picture.Marks = map[string][]int{"better": groupPlaces(board, *t.hint)}
	}
	if status.Puzzle != nil {
		s.Caption = strings.Join(wording.PuzzleAim(*status.Puzzle), " ")
		return s
	}
	if status.Game.Rules().ShowsPar {
		s.Caption = wording.Target(status.Target)
	}
	nodes, _ := rules.UndoList(position.Game)
	for _, node := range nodes[:min(len(nodes), mostNodes)] {
		s.List = append(s.List, wording.Node(node))
	}
	if len(nodes) > mostNodes {
		s.List = append(s.List, fmt.Sprint(len(nodes)-mostNodes, " more"))
	}
	return s
}

func (t *table) title(visit *play.Visit, status play.Status) string {
	contest, competing := visit.Contest()
	switch {
	case competing:
		return wording.MatchTitle(contest.Results.Match)
	case status.Puzzle != nil:
		return wording.PuzzleTitle(*status.Puzzle)
	case t.daily != "":
		return t.daily
	}
	return fmt.Sprintf("%s %s", modeName(status.Game.Mode), status.Game.Size)
}

func modeName(mode gamelog.Mode) string { return strings.ToUpper(string(mode[:1])) + string(mode[1:]) }

func controlsOf(visit *play.Visit, status play.Status) (c controls) {
	g, mode := status.Game, status.Game.Rules()
	switch {
	case g.ID == 0 || visit.Asking().For == event.NextPuzzle:
		return c
	case status.Puzzle != nil && status.Puzzle.Lesson > 0:
		return controls{Buttons: []button{key("Show me", "reset", ""), key("Skip the lessons", "rated", "")}}
	case mode.OneTry:
		return controls{Buttons: []button{key("Give up", "reset", "")}}
	}
	_, noUndo := status.Position.Undo()
	_, noRedo := status.Position.Redo()
	c.Buttons = []button{key("Undo", "undo", "").onlyIf(noUndo == nil), key("Redo", "redo", "").onlyIf(noRedo == nil)}
	g.Player = status.Player.ID // which a game lacks until it is stored
	if rules.May(rules.Viewer{Player: g.Player}, rules.TakeHint, g, visit.Hub().Clock.Now()) == nil {
		c.Buttons = append(c.Buttons, key("Hint", "hint", ""))
	}
	if !mode.Abandons {
		c.Buttons = append(c.Buttons, key("Restart", "reset", "").onlyIf(noUndo == nil))
		return c
	}
	c.Buttons = append(c.Buttons, key("New board", "reset", ""))
	for _, size := range engine.Ladder() {
		b := key(size.String(), "size", size.String()).onlyIf(size.Rows <= status.Player.Reached.Rows)
		if size == g.Size {
			b.Look = "current"
		}
		c.Sizes = append(c.Sizes, b)
	}
	return c
}

func placeOf(board engine.Board, at engine.Square) int { return at.Row*board.Size().Cols + at.Col }

func groupPlaces(board engine.Board, at engine.Square) (places []int) {
	group, size := board.Group(at), board.Size()
	for place := range size.Rows * size.Cols {
		if group.Has(engine.Square{Row: place / size.Cols, Col: place % size.Cols}) {
			places = append(places, place)
		}
	}
	return places
}

// pictureOf gives each group a character of its own. There are at most 74, from 0 on.
func pictureOf(board engine.Board, via *engine.Square) picture {
	groups := slices.Repeat([]byte{'.'}, board.Size().Rows*board.Size().Cols)
	for i, at := range board.Moves() {
		for _, place := range groupPlaces(board, at) {
			groups[place] = '0' + byte(i)
		}
	}
	p := picture{Board: board.String(), Groups: string(groups)}
	if via != nil {
		p.Via = new(placeOf(board, *via))
	}
	return p
}

// marked is a picture to look at, with a move that was played, a better one, and what the first stranded.
func marked(board engine.Board, played, better *engine.Square, stranded []engine.Square) picture {
	p := picture{Board: board.String(), Marks: map[string][]int{}}
	if played != nil {
		p.Marks["played"] = groupPlaces(board, *played)
	}
	if better != nil {
		p.Marks["better"] = groupPlaces(board, *better)
	}
	for _, at := range stranded {
		p.Marks["stranded"] = append(p.Marks["stranded"], placeOf(board, at))
	}
	return p
}
