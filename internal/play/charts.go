package play

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Period says which games a Chart covers.
type Period string

// The periods. TheDaily is today's daily board, and the rest are the ladder.
const (
	AllTime  Period = "all time"
	ThisWeek Period = "this week"
	Today    Period = "today"
	TheDaily Period = "daily"
)

// Periods returns every period, in the order that they are offered.
func Periods() []Period { return []Period{AllTime, ThisWeek, Today, TheDaily} }

// A Chart is a leaderboard as players name one.
type Chart struct {
	Size    engine.Size
	Period  Period
	ByTotal bool
}

func (c Chart) String() string {
	if c.ByTotal {
		return fmt.Sprintf("%s, %s, by total cleared", c.Size, c.Period)
	}
	return fmt.Sprintf("%s, %s, by best game", c.Size, c.Period)
}

func (h *Hub) table(c Chart) rules.Table {
	now := h.Now()
	t := rules.Table{Size: c.Size, ByTotal: c.ByTotal}
	switch year, month, day := now.Date(); c.Period {
	case Today:
		t.Since = time.Date(year, month, day, 0, 0, 0, 0, h.zone)
	case ThisWeek:
		sinceMonday := (int(now.Weekday()) + 6) % 7
		t.Since = time.Date(year, month, day-sinceMonday, 0, 0, 0, 0, h.zone)
	case TheDaily:
		t.Day = rules.DayOf(now)
	}
	return t
}

// neighbours is how many rows are shown on each side of the player's own.
const neighbours = 2

// Standings returns at most limit rows of a chart: its top, and the player's own
// row with its neighbours wherever they rank.
func (v *Visit) Standings(ctx context.Context, c Chart, limit int) ([]rules.Standing, error) {
	table := v.hub.table(c)
	top, err := v.hub.store.Top(ctx, table, "", limit)
	if err != nil || len(top) < limit {
		return top, err
	}
	around, err := v.hub.store.Around(ctx, table, v.player.ID, neighbours)
	if len(around) == 0 || around[len(around)-1].Rank <= limit {
		return top, err
	}
	return append(top[:max(limit-len(around), 0)], around...), err
}

// ownChart is the leaderboard that the game on the board competes in, or else
// the one for the player's ladder size.
func (v *Visit) ownChart() Chart {
	g := v.open.game
	switch {
	case g.Mode == gamelog.Daily:
		return Chart{Size: g.Size, Period: TheDaily}
	case slices.Contains(engine.Ladder(), g.Size):
		return Chart{Size: g.Size, Period: AllTime}
	}
	return Chart{Size: v.player.Size, Period: AllTime}
}

func chartWords() []string {
	return append(sizeNames(), "all", "week", "today", "daily", "best", "total")
}

func (v *Visit) top(_ context.Context, arg string) Reply {
	chart := v.ownChart()
	// Until a move is made on the next board, the game of interest is the last one.
	if r := v.last; r != nil && !v.open.stored() && v.open.game.Mode == gamelog.Ladder && r.Standing.Rank > 0 {
		if chart.Size = r.Game.Size; r.Game.Mode == gamelog.Daily {
			chart.Period = TheDaily
		}
	}
	periods := map[string]Period{"all": AllTime, "week": ThisWeek, "today": Today, "daily": TheDaily}
	for word := range strings.FieldsSeq(strings.ToLower(arg)) {
		size, err := ParseLadderSize(word)
		switch {
		case err == nil:
			chart.Size = size
		case periods[word] != "":
			chart.Period = periods[word]
		case word == "best" || word == "total":
			chart.ByTotal = word == "total"
		default:
			return refuse("top does not know %.20q: it takes %s", word, strings.Join(chartWords(), ", "))
		}
	}
	return Reply{Show: TopScreen{chart}}
}
