package play

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Leaderboard returns the one that the game on the board competes in, or else
// the one for the player's ladder size.
func (s Status) Leaderboard() query.Leaderboard {
	if !slices.Contains(engine.Ladder(), s.Game.Size) {
		return query.Leaderboard{Size: s.Player.Size, Period: query.AllTime}
	}
	return leaderboardOf(s.Game)
}

func leaderboardOf(g rules.Game) query.Leaderboard {
	if g.Rules().Ranks == rules.OnDaily {
		return query.Leaderboard{Size: g.Size, Period: query.TheDaily}
	}
	return query.Leaderboard{Size: g.Size, Period: query.AllTime}
}

func topWords() []string {
	return append(rules.LadderSizeNames(), "all", "week", "today", "daily", "best", "total", "form")
}

var periodWords = map[string]query.Period{"all": query.AllTime, "week": query.ThisWeek, "today": query.Today, "daily": query.TheDaily}

func top(_ context.Context, v *Visit, arg string) Reply {
	leaderboard := v.Status().Leaderboard()
	// Until a move is made on the next board, the game of interest is the last one.
	if v.last != nil && v.last.Standing.Rank > 0 && v.open.game.Rules().Ranks == rules.OnLadder && !v.open.playedSince(v.last.Game) {
		leaderboard = leaderboardOf(v.last.Game)
	}
	var period query.Period
	for word := range strings.FieldsSeq(strings.ToLower(arg)) {
		size, err := rules.ParseLadderSize(word)
		order, orderErr := rules.ParseOrder(word)
		switch {
		case err == nil:
			leaderboard.Size = size
		case periodWords[word] != "":
			period = periodWords[word]
		case orderErr == nil:
			leaderboard.By = order
		default:
			return refuse("top does not know %.20q: it takes %s", word, strings.Join(topWords(), ", "))
		}
	}
	if leaderboard.By == rules.ByForm && period != "" && period != query.AllTime {
		return refuse("form is always of the last %d ladder games, so it takes no period", rules.FormPlaces)
	}
	leaderboard.Period = cmp.Or(period, leaderboard.Period)
	return Reply{Show: TopScreen{leaderboard}}
}

func (o *openGame) playedSince(other rules.Game) bool {
	return o.stored() && !o.game.Played.Before(other.Played)
}
