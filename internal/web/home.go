package web

import (
	"context"
	"net/http"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

const (
	homeRows    = 3
	onlineNames = 8
)

type homeView struct {
	Fingerprint string
	Poster      boardView
	Lesson      []boardView // a board before, between and after two moves
	LessonMove  engine.Square

	Online          []string
	MoreOnline      int
	Dailies, Tables []shortTable
}

// A shortTable is the top of one leaderboard.
type shortTable struct {
	Size engine.Size
	Rows []standingRow
}

func (s *Server) home(r *http.Request) (*Response, error) {
	v := homeView{Fingerprint: s.config.Fingerprint()}
	v.illustrate()
	if !s.config.MembersOnly {
		if err := s.addNews(r.Context(), &v); err != nil {
			return nil, err
		}
	}
	p := page{
		Template: "home", Script: "site.js", Body: v, Title: "Play in your terminal",
		Summary: "A puzzle that you play over SSH, with nothing to install: " + s.config.SSH.SSH(),
	}
	if s.config.Play != nil {
		p.Title, p.Summary = "Clear the board", "A puzzle that you play in a browser or over SSH, with nothing to install."
	}
	return s.show(r, p)
}

// illustrate has the engine play the examples, so that they cannot teach a wrong rule.
func (v *homeView) illustrate() {
	poster := picture("..c....b/a.cbb.db/adbbbcda/cdacbcaa/ccabddca/bdabdacc")
	v.Poster = drawBoard(poster, marks{Played: groupAt(poster, engine.Square{Row: 1, Col: 3})})

	boards := lesson()
	v.LessonMove = lessonMoves[0]
	for i, at := range lessonMoves {
		v.Lesson = append(v.Lesson, drawBoard(boards[i], marks{Played: groupAt(boards[i], at)}))
	}
	v.Lesson = append(v.Lesson, drawBoard(boards[len(lessonMoves)], marks{}))
}

var lessonMoves = []engine.Square{{Row: 1, Col: 2}, {Row: 3, Col: 1}}

func lesson() []engine.Board {
	boards := []engine.Board{picture("adcbc/abcba/bdccb/cbcba")}
	for i, at := range lessonMoves {
		next, _ := boards[i].Play(at) // both moves are legal
		boards = append(boards, next)
	}
	return boards
}

func (s *Server) addNews(ctx context.Context, v *homeView) error {
	online, err := s.config.Queries.OnlineNames(ctx)
	if err != nil {
		return err
	}
	v.Online = online[:min(len(online), onlineNames)]
	v.MoreOnline = len(online) - len(v.Online)
	v.Dailies, err = s.shortTables(ctx, s.config.Clock.Today())
	if err != nil {
		return err
	}
	v.Tables, err = s.shortTables(ctx, "")
	return err
}

// shortTables covers a day's dailies or, with no day, the ladder.
func (s *Server) shortTables(ctx context.Context, day rules.Day) ([]shortTable, error) {
	var tables []shortTable
	for _, size := range engine.Ladder() {
		rows, err := s.standings(ctx, rules.Table{Size: size, Day: day}, "", 0, homeRows)
		if err != nil {
			return nil, err
		}
		tables = append(tables, shortTable{size, rows})
	}
	return tables, nil
}
