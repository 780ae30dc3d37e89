package webplay

import (
	"cmp"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A front is the play.FrontEnd of one page. After each turn it sends the parts
// of the view that have changed.
type front struct {
	visit   *play.Visit
	session *account.Session
	send    func(*message)
	inputs  chan play.Input
	shared  bool // the browser's sign-in ends when it is idle

	// The heartbeat reads these.
	active  atomic.Int64 // when the player last did something
	waiting atomic.Bool  // in a lobby, which is not being idle
	warned  atomic.Bool

	asked      request // the latest
	unanswered bool
	leaving    bool // the cover goes once the work that was asked for has ended
	notes      []note
	table      table
	cover      cover
	sent       sent
}

// A cover is what the player is looking at in place of the open game.
type cover struct {
	fixed *screen
	match *matchView
	again request // brings it back after a lost connection
}

func newFront(visit *play.Visit, session *account.Session, send func(*message)) *front {
	f := &front{visit: visit, session: session, send: send, inputs: make(chan play.Input, 1), shared: session.OnSharedBrowser(), unanswered: true}
	f.active.Store(time.Now().UnixNano())
	return f
}

func (f *front) close() { f.setCover(cover{}) }

func (f *front) setCover(c cover) {
	if f.cover.match != nil {
		f.cover.match.follower.Close()
	}
	f.cover, f.leaving = c, false
}

// idleFor may run on any goroutine.
func (f *front) idleFor() time.Duration {
	if f.waiting.Load() {
		return 0
	}
	return time.Since(time.Unix(0, f.active.Load()))
}

// input may run on any goroutine.
func (f *front) input(r request) play.Input {
	return func() (action.Action, error) {
		f.active.Store(time.Now().UnixNano())
		f.warned.Store(false)
		f.session.KeepSignedIn()
		f.asked, f.unanswered, f.leaving = r, true, f.leaving || r.leavesScreen()
		return r.action(), nil
	}
}

func (f *front) Listen() <-chan play.Input { return f.inputs }

// Await needs no way out, since closing the page ends the visit's context.
func (f *front) Await(step func()) { step() }

func (f *front) Show(events []event.Event) {
	if event.Has[event.Left](events) {
		return
	}
	status := f.visit.Status()
	for _, e := range events {
		f.hear(e)
	}
	f.table.follow(f.visit, status, events)
	f.settleCover(status)

	m := &message{Notes: f.notes, Answered: f.unanswered && !f.visit.Blocked()}
	if m.Answered && (f.asked.Do == "code" || f.asked.Do == "new-code") {
		m.Code = string(status.Code)
	}
	f.notes, f.unanswered = nil, f.unanswered && !m.Answered
	if f.draw(m, status) || m.Answered || m.Notes != nil {
		f.send(m)
	}
}

func (f *front) hear(e event.Event) {
	switch e := e.(type) {
	case event.Refused:
		f.leaving = false
	case event.Entered:
		f.setCover(cover{})
	case event.Lobby:
		f.follow(e.Results, inLobby)
	case event.Standings:
		f.follow(e.Results, atStandings)
	case event.MatchOver, event.RematchOffered:
		if f.cover.match != nil {
			return // its standings say so
		}
	case event.Screen:
		f.setCover(cover{fixed: f.screenOf(e), again: f.asked})
	}
	if n, said := noteOf(e); said {
		f.notes = append(f.notes, n)
	}
}

func (f *front) screenOf(e event.Screen) *screen {
	switch e := e.(type) {
	case event.MatchesScreen:
		return raceMenu(e)
	case event.ReplayScreen:
		return review(e.Record)
	case event.BetterScreen:
		return betterLine(e)
	case event.SolutionScreen:
		return solution(e.Solution)
	case event.ShareScreen:
		return share(f.visit.Hub().Share(e.Result, wording.Emoji))
	}
	return nil
}

// settleCover keeps the cover true to the seat: a lobby shows for exactly as long as the player is in it.
func (f *front) settleCover(status play.Status) {
	seated, view := f.visit.Asking().InLobby(), f.cover.match
	if f.waiting.Swap(seated) {
		f.active.Store(time.Now().UnixNano())
	}
	showsLobby := view != nil && view.as == inLobby
	if showsLobby && !seated || !showsLobby && f.leaving && !status.Working || view != nil && view.follower.Err() != nil {
		f.setCover(cover{})
	}
	if seated && f.cover.match == nil && f.cover.fixed == nil {
		f.followCode(status.Match, inLobby)
	}
}

// draw reports whether any part has changed.
func (f *front) draw(m *message, status play.Status) bool {
	var (
		covering = f.cover.fixed
		game     *stage
		question *string
	)
	if f.cover.match != nil {
		covering = &screen{Cards: []card{f.cover.match.card(f.visit, status)}}
	}
	if status.Game.ID != 0 {
		game = f.table.stage(f.visit, status)
	}
	if ask := f.visit.Asking(); ask.IsQuestion() {
		question = new(wording.Question(ask))
	}
	before, s, p := f.sent, &f.sent, status.Player
	m.Me = ifChanged(&s.me, me{p.Name, p.Throwaway, status.Newcomer, status.Code != "", p.PasswordHash != "", f.shared})
	m.Place = ifChanged(&s.place, f.place(status))
	m.Game, m.Controls = ifChanged(&s.game, game), ifChanged(&s.controls, controlsOf(f.visit, status))
	m.Rivals, m.Result = ifChanged(&s.rivals, rivals(f.visit)), ifChanged(&s.result, f.table.result(f.visit, status))
	m.Screen, m.Question = ifChanged(&s.screen, covering), ifChanged(&s.question, question)
	if m.Rivals != nil || m.Screen != nil {
		m.Now = f.visit.Hub().Matches.Now().UnixMilli()
	}
	return *s != before
}

var tabs = map[gamelog.Mode]string{gamelog.Daily: "daily", gamelog.Puzzle: "puzzles", gamelog.Match: "race"}

func (f *front) place(status play.Status) place {
	p := place{Tab: cmp.Or(tabs[status.Game.Mode], "play"), Back: f.wayBack().Encode(), Working: status.Working}
	if f.cover.match != nil || f.cover.again.Do == "matches" {
		p.Tab = "race"
	}
	switch board := status.Leaderboard(); {
	case p.Tab == "puzzles":
		p.Scores = "top/puzzles"
	case board.Period == query.TheDaily:
		p.Scores = "top/" + board.Size.String() + "?daily"
	default:
		p.Scores = "top/" + board.Size.String()
	}
	return p
}

func playerOf(session *account.Session) string {
	return strconv.FormatInt(int64(session.Player().ID), 36)
}

// wayBack is what arrive takes. The page keeps it, so any server can bring the player back.
func (f *front) wayBack() url.Values {
	here := f.visit.Place()
	back := url.Values{"visit": {strconv.FormatInt(int64(here.Visit), 36)}, "game": {here.Game.String()}, "mode": {string(here.Mode)}}
	if f.session.Stored() {
		back.Set("player", playerOf(f.session))
	}
	switch view := f.cover.match; {
	case here.Lobby != 0:
		back.Set("lobby", here.Lobby.String())
	case view != nil && view.as == atStandings:
		back.Set("match", view.code.String())
	case here.Mode == gamelog.Match:
		back.Set("match", f.visit.Status().Match.String())
	case f.cover.again.onlyLooks():
		back.Set("look", f.cover.again.Do)
		back.Set("at", f.cover.again.Text)
	}
	return back
}

// arrive starts the visit from the socket's query: a link's, a way back, or both. Whatever it cannot read is left out.
func (f *front) arrive(query url.Values) (events []event.Event) {
	visit, _ := strconv.ParseInt(query.Get("visit"), 36, 64)
	game, _ := gamelog.ParseID(query.Get("game"))
	lobby, _ := rules.ParseMatchCode(query.Get("lobby"))
	switch {
	case query.Has("daily"):
		return f.visit.Start(action.Daily{})
	case visit != 0:
		events = f.visit.Return(play.Place{Visit: rules.VisitID(visit), Game: game, Mode: gamelog.Mode(query.Get("mode")), Lobby: lobby})
	default:
		events = f.visit.Start(nil)
	}
	code, notCode := rules.ParseMatchCode(query.Get("match"))
	switch look := (request{Do: query.Get("look"), Text: query.Get("at")}); {
	case event.Has[event.Left](events):
	case query.Has("join"):
		return f.invite(query.Get("join"), events)
	case notCode == nil && f.visit.Status().Match != code:
		f.followCode(code, atStandings)
	case look.onlyLooks():
		f.asked = look
		events = append(events, f.visit.Do(look.action())...)
	}
	return events
}
