package store_test

import (
	"testing"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func TestUndoingAVoidRanksOnlyWhatWasRanked(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		ada := p.enrol("ada")
		ranked := p.sit(ada, small).finish()
		games := []rules.Game{ranked, p.sit(ada, small).do(gamelog.Move, gamelog.Hint).finish(), p.sit(ada, small).do(gamelog.Move).game}
		oneByOne := func(void bool) {
			for _, g := range games {
				must(t, p.SetVoid(g.ID, void))
			}
		}
		allAtOnce := func(void bool) { get(p.SetAllVoid(ada.ID, void, true))(t) }
		for way, setVoid := range map[string]func(bool){"one by one": oneByOne, "all at once": allAtOnce} {
			for _, void := range []bool{true, false} {
				setVoid(void)
				for i, g := range games {
					stored := get(p.Game(t.Context(), g.ID))(t)
					if stored.Void != void || stored.Ranked != (!void && g.ID == ranked.ID) {
						t.Errorf("%s, with void %t: game %d has void %t and ranked %t", way, void, i, stored.Void, stored.Ranked)
					}
				}
				faults := p.faults()
				if faults != "" {
					t.Errorf("%s, with void %t: %s", way, void, faults)
				}
			}
		}
	})
}
