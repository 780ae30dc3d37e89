package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func (s *replayScreen) draw(d display) page {
	l := d.look
	var p page
	switch {
	case s.denied != nil:
		p = page{display: d, body: []string{""}}
		p.centre(l.bad, wording.Error(s.denied))
	case s.list:
		p = new(listView).draw(d, s.positions[s.at].Game)
	default:
		p = s.boardPage(d)
	}
	title, keys := "Replay", []keyHelp{{"Space", "play"}, {"r", "retry"}, {"v", "review"}, {"l", "undo list"}, {"+/-", "speed"}}
	if s.lesson != nil {
		title, keys = "Better line", []keyHelp{{"Space", "play"}, {"t", "try it yourself"}, {"+/-", "speed"}}
	} else if s.Review != nil {
		title, keys = "Review", []keyHelp{{"b", "better line"}, {"t", "try from here"}, {"v", "costliest"}, {"r", "retry"}, {"Space", "play"}}
	}
	p.title = l.bold.on(title) + " of " + l.name(s.Log.Player, 20) + "'s game"
	if s.solves != nil {
		p.title, keys = l.bold.on("Solution"), []keyHelp{{"Space", "play"}, {"r", "try it yourself"}, {"+/-", "speed"}}
	}
	p.keys = slices.Concat([]keyHelp{{"Left/Right", "step"}}, keys, []keyHelp{{"?", "keys"}, {"Esc", "back"}})
	s.ask.draw(&p)
	return p
}

func (s *replayScreen) boardPage(d display) page {
	l, now := d.look, s.positions[s.at]
	board := now.Board()
	pic := picture{squares: squaresOf(board)}
	if s.at < s.end() && s.positions[s.at+1].Move() > now.Move() {
		pic.lit = board.Group(s.positions[s.at+1].Line()[now.Move()-1])
	}
	judged := slices.Index(s.line[:min(len(s.line), len(s.Review))], s.at)
	if judged >= 0 && s.Review[judged].Better != nil {
		pic.better, pic.stranded = board.Group(*s.Review[judged].Better), s.Review[judged].Stranded
	}

	y := d.layOut(board.Size(), 5)
	if s.Review != nil {
		y.below = 2 // for a verdict, and why
	}
	var listRow, first int
	p := d.boardPage(y, wording.GameLine(s.Log.Game, s.Log.Mode, now), &pic, func(rows int) []string {
		chart := s.chart(l, y.panel, rows)
		var events []string
		events, first = l.events(s.Log.Events, s.at, y.panel, rows-len(chart))
		listRow = len(chart) + 1
		return append(chart, events...)
	})
	if y.panel > 0 {
		p.targets = []target{{p.boardRow + listRow, len(p.body) - p.boardRow - listRow, y.margin + y.width(), d.width, func(_, row int) request {
			s.at, s.playing = min(first+row, s.end()), false
			return nil
		}}}
	}
	p.message = s.caption(d, &pic, judged)
	return p
}

func (s *replayScreen) caption(d display, pic *picture, judged int) []string {
	l, width, now := d.look, d.width-2, s.positions[s.at]
	where := fmt.Sprintf("Event %d of %d", s.at+1, s.end())
	switch {
	case s.at == s.end() && now.State == gamelog.Finished:
		where = wording.FinishLine(now)
	case s.at == s.end() && now.State == gamelog.Abandoned:
		where = "The game was abandoned here."
	case s.at == s.end():
		where = "The log ends here."
	case pic.lit.Len() > 0:
		where += fmt.Sprintf(": %s clears %d, as move %d.", wording.Event(s.Log.Events[s.at]), pic.lit.Len(), now.Move())
	default:
		where += fmt.Sprintf(": %s.", wording.Event(s.Log.Events[s.at]))
	}
	pace := fmt.Sprintf("paused, %gx", speeds[s.speed])
	if s.playing {
		pace = fmt.Sprintf("playing, %gx", speeds[s.speed])
	}
	if pic.better.Len() > 0 && !s.playing {
		pace = legend(pic, "better")
	}
	if _, event, _ := strings.Cut(where, ": "); pic.better.Len() > 0 && len(where)+1+len(pace) > width {
		where = event // which leaves room for the legend
	}
	lines := l.wrap("", where, width)
	if len(where)+1+len(pace) <= width {
		lines[0] = l.apart(where, l.dim.on(pace), width)
	}
	switch par := wording.AgainstPar(s.Game.Cleared, s.Par); {
	case s.lesson != nil:
		lines = append(lines, l.wrap(l.good, wording.BetterLine(*s.lesson, s.Log), width)...)
	case s.solves != nil:
		lines = append(lines, l.wrap(l.good, wording.Solution(*s.solves), width)...)
	case s.Fault != nil:
		lines = append(lines, l.wrap(l.bad, wording.Error(s.Fault), width)...)
	case judged >= 0 && judged == s.Review.Worst():
		lines = slices.Concat(lines, l.wrap(l.bad, wording.ReviewSummary(s.Review), width), l.why(s.Review[judged], width))
	case judged >= 0:
		lines = slices.Concat(lines, l.wrap("", wording.Verdict(s.Review, judged), width), l.why(s.Review[judged], width))
	case s.Review != nil:
		lines = append(lines, l.wrap("", wording.ReviewSummary(s.Review), width)...)
	case wording.CountedScore(s.Log) != "":
		lines = append(lines, l.wrap("", wording.CountedScore(s.Log), width)...)
	case par != "":
		lines = append(lines, l.fit("Result: "+par+".", width))
	}
	return lines
}

func (l *look) why(v rules.Verdict, width int) []string {
	if len(v.Stranded) == 0 {
		return nil
	}
	return l.wrap("", wording.Why(v), width)
}

// chart shows the best score still possible after each move, from the score
// that the game ended with up to the best possible.
func (s *replayScreen) chart(l *look, width, rows int) []string {
	const height = 3
	if len(s.Review) == 0 || rows < height+7 {
		return nil
	}
	top, bottom := s.bestAfter(0), s.bestAfter(len(s.Review))
	points := len(s.Review) + 1
	const axis = 4 // three digits and a rule
	columns := min(width-axis, points*max((width-axis)/points, 1))
	played, _ := slices.BinarySearch(s.line, s.at)
	shares := make([]float64, columns)
	for i := range shares {
		shares[i] = float64(s.bestAfter(i*points/columns)-bottom+1) / float64(top-bottom+1)
	}
	here := min((2*played+1)*columns/(2*points), columns-1)
	bars := l.bars(shares, height, func(i int) bool { return i*points/columns != played && i != here })
	for row, label := range [height]string{0: strconv.Itoa(top), height - 1: strconv.Itoa(bottom)} {
		bars[row] = l.dim.on(spaces(axis-1-len(label))+label+l.down) + bars[row]
	}
	title := l.apart(l.bold.on("Best in reach"), fmt.Sprint(s.bestAfter(played)), width)
	return slices.Concat([]string{title}, bars, []string{spaces(axis+here) + "^"})
}

func (s *replayScreen) bestAfter(moves int) int {
	if moves == 0 {
		return s.Review[0].BestBefore
	}
	return s.Review[moves-1].BestAfter
}

// events lists the events around one, with their times and the running score,
// and returns the index of the first that it shows.
func (l *look) events(events []gamelog.Event, current, width, rows int) (lines []string, first int) {
	lines, rows = []string{l.dim.on(l.apart("     Time  Event", "Score", width))}, rows-1
	first = clamp(current-rows/2, 0, len(events)-rows)
	for i := first; i < min(first+rows, len(events)); i++ {
		e, style, mark := events[i], paint(""), " "
		if i == current {
			style, mark = l.brand, ">"
		} else if i > current {
			style = l.dim
		}
		lines = append(lines, style.on(l.apart(fmt.Sprintf("%s%8s  %s", mark, wording.Elapsed(e.Elapsed), wording.Event(e)), fmt.Sprint(e.Cleared), width)))
	}
	return lines, first
}
