package play

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// withViewer is for a word that opens a screen with the player's rights.
func withViewer(ctx context.Context, v *Visit, screen func(rules.Viewer) Screen) Reply {
	viewer, err := v.session.Viewer(ctx)
	if err != nil {
		return v.failed(err)
	}
	return Reply{Show: screen(viewer)}
}

func games(_ context.Context, v *Visit, _ string) Reply {
	return Reply{Show: HistoryScreen{v.session.Self()}}
}

// OfferMore says what the word `more` goes on to, after a list that cannot scroll.
func (v *Visit) OfferMore(next *rules.GameFilter) { v.nextPage = next }

func more(ctx context.Context, v *Visit, _ string) Reply {
	if v.nextPage == nil {
		return refuse("no list has more to show: type games or replay for one")
	}
	return browse(ctx, v, *v.nextPage)
}

func browse(ctx context.Context, v *Visit, filter rules.GameFilter) Reply {
	return withViewer(ctx, v, func(viewer rules.Viewer) Screen { return BrowseScreen{viewer, filter} })
}

func watch(ctx context.Context, v *Visit, arg string) Reply {
	name, list := strings.CutSuffix(arg, " list")
	if name == "" {
		return withViewer(ctx, v, func(viewer rules.Viewer) Screen { return LiveScreen{viewer} })
	}
	player, err := v.hub.Queries.FindToWatch(ctx, name, v.link.presence.ID)
	if err != nil {
		return v.failed(err)
	}
	return withViewer(ctx, v, func(viewer rules.Viewer) Screen { return WatchScreen{viewer, player, list} })
}

func replay(ctx context.Context, v *Visit, arg string) Reply {
	filter, filterErr := parseFilter(v.hub.Clock, strings.Fields(strings.ToLower(arg)))
	if filterErr == nil {
		return browse(ctx, v, filter)
	}
	arg, list := strings.CutSuffix(arg, " list")
	id, err := gamelog.ParseID(arg)
	if err != nil {
		return Reply{Err: filterErr}
	}
	viewer, err := v.session.Viewer(ctx)
	if err != nil {
		return v.failed(err)
	}
	return blocking(v,
		func(ctx context.Context) (query.Record, error) { return v.hub.Queries.Record(ctx, viewer, id) },
		func(_ context.Context, r query.Record) Reply { return Reply{Show: ReplayScreen{r, list}} })
}

func filterWords() []string {
	words := append(rules.LadderSizeNames(), "by")
	for _, state := range gamelog.States() {
		words = append(words, string(state))
	}
	return words
}

var dateLike = regexp.MustCompile(`^(\d+[-/.]\d+[-/.]\d+|today|yesterday)$`)

func parseFilter(clock rules.Clock, words []string) (f rules.GameFilter, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		word := words[i]
		size, sizeErr := engine.ParseSize(word)
		switch {
		case sizeErr == nil:
			f.Size = size
		case slices.Contains(gamelog.States(), gamelog.State(word)):
			f.State = gamelog.State(word)
		case word == "by" && i+1 < len(words):
			i++
			f.Names = rules.Pattern(words[i])
		case dateLike.MatchString(word):
			f.Since, f.Until, err = clock.ParseDay(word)
		default:
			err = fmt.Errorf("%.20q is not a game ID or a filter: try replay by ada 6x8 finished %s", word, clock.Today())
		}
	}
	return f, err
}
