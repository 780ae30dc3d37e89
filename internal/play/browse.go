package play

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Browse returns a page of the games whose logs this visit may read.
func (v *Visit) Browse(ctx context.Context, f rules.GameFilter, limit int) ([]rules.Game, error) {
	return v.hub.store.Games(ctx, v.viewer(), v.hub.today(), f, limit)
}

// Page is Browse for a list that cannot scroll. If there is more, the word
// `more` goes on from it.
func (v *Visit) Page(ctx context.Context, f rules.GameFilter, limit int) (games []rules.Game, more bool, err error) {
	games, err = v.Browse(ctx, f, limit+1)
	if v.nextPage = nil; len(games) > limit {
		games, f.After = games[:limit], &games[limit-1]
		v.nextPage = &f
	}
	return games, v.nextPage != nil, err
}

func (v *Visit) more(context.Context, string) Reply {
	if v.nextPage == nil {
		return refuse("no list has more to show: type games or replay for one")
	}
	return Reply{Show: BrowseScreen{*v.nextPage}}
}

func filterWords() []string {
	words := append(sizeNames(), "by")
	for _, state := range gamelog.States() {
		words = append(words, string(state))
	}
	return words
}

func (v *Visit) replay(ctx context.Context, arg string) Reply {
	filter, err := v.parseFilter(strings.Fields(strings.ToLower(arg)))
	if err == nil {
		return Reply{Show: BrowseScreen{filter}}
	} else if id, idErr := gamelog.ParseID(arg); idErr == nil {
		return v.Replay(ctx, id)
	}
	return Reply{Err: err}
}

var dateLike = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d+$`)

func (v *Visit) parseFilter(words []string) (f rules.GameFilter, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		size, sizeErr := engine.ParseSize(words[i])
		switch word := words[i]; {
		case sizeErr == nil:
			f.Size = size
		case slices.Contains(gamelog.States(), gamelog.State(word)):
			f.State = gamelog.State(word)
		case word == "by" && i+1 < len(words):
			i++
			f.Names = rules.Pattern(words[i])
		case dateLike.MatchString(word):
			f.Since, f.Until, err = v.hub.ParseDay(word)
		default:
			err = fmt.Errorf("%.20q is not a game ID or a filter: try replay by ada 6x8 finished %s", word, v.hub.today())
		}
	}
	return f, err
}
