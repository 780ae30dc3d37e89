package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

const gamesOnAPage = 20

type playerView struct {
	Name  string
	Bests []rules.Standing
	Forms []formChart
	Games []gameRow
	Older gamelog.ID // the game that the next page starts after, if there is one
}

type gameRow struct {
	rules.Game
	Date string
}

// A formChart is a line in a square of 100 by 100, with a form of 100 at the top.
type formChart struct {
	Size             engine.Size
	Points           string
	Floor            int // the form at the bottom
	Latest, From, To string
	Spoken           string
}

func (s *Server) player(r *http.Request) (*response, error) {
	profile, err := s.config.Queries.Profile(r.Context(), r.PathValue("name"))
	if errors.Is(err, rules.ErrNotFound) {
		return nil, noPlayer
	} else if err != nil {
		return nil, err
	}
	games, err := s.gamesOf(r, profile.Player)
	if err != nil {
		return nil, err
	}
	zone := s.config.Clock.Zone
	v := playerView{Name: profile.Name, Bests: profile.Bests}
	for _, size := range engine.Ladder() {
		if len(profile.Forms[size]) > 0 {
			v.Forms = append(v.Forms, newFormChart(size, profile.Forms[size], zone))
		}
	}
	for _, g := range games.Games {
		v.Games = append(v.Games, gameRow{g, g.Started.In(zone).Format(dateLayout)})
	}
	if games.Next != nil {
		v.Older = games.Next.After.ID
	}
	return s.show(r, page{Template: "player", Title: v.Name, Summary: "Best games, form and replays.", Body: v})
}

// gamesOf continues from the game in ?before=, so that an old page costs no more than the first.
func (s *Server) gamesOf(r *http.Request, player rules.PlayerID) (query.Page, error) {
	filter := rules.GameFilter{Player: player}
	before := r.URL.Query().Get("before")
	if before != "" {
		id, err := gamelog.ParseID(before)
		if err != nil {
			return query.Page{}, badRequest(err)
		}
		game, err := s.config.Queries.Game(r.Context(), guest, rules.ReadGame, id)
		if err != nil {
			return query.Page{}, hidden(r, err)
		}
		filter.After = &game
	}
	return s.config.Queries.Games(r.Context(), guest, filter, gamesOnAPage)
}

// newFormChart spaces the games evenly, since people play in bursts.
func newFormChart(size engine.Size, history []rules.FormPoint, zone *time.Location) formChart {
	first, last := history[0], history[len(history)-1]
	if len(history) == 1 {
		history = []rules.FormPoint{first, last} // a level line
	}
	chart := formChart{
		Size: size, Floor: 80, Latest: fmt.Sprintf("%.1f", last.Form),
		From: first.At.In(zone).Format(dateLayout), To: last.At.In(zone).Format(dateLayout),
	}
	for _, point := range history {
		chart.Floor = min(chart.Floor, int(point.Form)/20*20)
	}
	points := make([]string, len(history))
	for i, point := range history {
		across := 100 * float64(i) / float64(len(history)-1)
		down := 100 * (100 - point.Form) / float64(100-chart.Floor)
		points[i] = fmt.Sprintf("%.1f,%.1f", across, down)
	}
	chart.Points = strings.Join(points, " ")
	chart.Spoken = fmt.Sprintf("From %.1f%% on %s to %s%% on %s", first.Form, chart.From, chart.Latest, chart.To)
	return chart
}
