package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

const gamesOnAPage = 20

type playerView struct {
	Name   string
	Bests  []rules.Standing
	Rating rules.Rating
	Forms  []formChart
	Games  []gameRow
	// Newer and Older link to the pages on each side.
	Newer, Older string
}

// Unranked says why a rating is not on the table.
func (v playerView) Unranked() string {
	if v.Rating.Tried < rules.RatingNeeds {
		return "provisional"
	}
	return "lapsed"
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
	Lapsed           bool
}

func (s *Server) player(r *http.Request) (*Response, error) {
	profile, err := s.config.Queries.Profile(r.Context(), r.PathValue("name"))
	if errors.Is(err, rules.ErrNotFound) {
		return nil, noPlayer
	} else if err != nil {
		return nil, err
	}
	place, err := readPlace(r.URL.Query().Get("before"))
	if err != nil {
		return nil, err
	}
	games, err := s.config.Queries.Games(r.Context(), guest, rules.GameFilter{Player: profile.Player, After: place}, gamesOnAPage)
	if err != nil {
		return nil, err
	}
	zone := s.config.Clock.Zone
	v := playerView{Name: profile.Name, Bests: profile.Bests, Rating: profile.Rating}
	for _, size := range engine.Ladder() {
		if form := profile.Forms[size]; len(form.History) > 0 {
			chart := newFormChart(size, form.History, zone)
			chart.Lapsed = form.Lapsed
			v.Forms = append(v.Forms, chart)
		}
	}
	for _, g := range games.Games {
		v.Games = append(v.Games, gameRow{g, g.Started.In(zone).Format(dateLayout)})
	}
	if games.Next != nil {
		v.Older = pageBefore(games.Next.After)
	}
	if place != nil {
		earlier, err := s.config.Queries.PageBefore(r.Context(), profile.Player, *place, gamesOnAPage)
		if err != nil {
			return nil, err
		}
		v.Newer = pageBefore(earlier)
	}
	return s.show(r, page{Template: "player", Title: v.Name, Summary: "Best games, form and replays.", Body: v})
}

// pageBefore names a place in a player's history by its time as well as its game,
// so that the link outlasts the game, and an old page costs no more than the first.
func pageBefore(place *rules.Game) string {
	if place == nil {
		return "?#games"
	}
	return fmt.Sprintf("?before=%d-%s#games", place.Started.UnixMilli(), place.ID)
}

func readPlace(text string) (*rules.Game, error) {
	if text == "" {
		return nil, nil
	}
	msText, idText, _ := strings.Cut(text, "-")
	ms, timeErr := strconv.ParseUint(msText, 10, 48)
	id, idErr := gamelog.ParseID(idText)
	if timeErr != nil || idErr != nil {
		return nil, badRequest(fmt.Errorf("%.30q is no place in a list of games: start again from the player’s page", text))
	}
	return &rules.Game{ID: id, Started: time.UnixMilli(int64(ms))}, nil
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
