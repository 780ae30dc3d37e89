package match_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

var duelName = regexp.MustCompile(`Duel (\w{6})`)

// duel returns the code of the last duel that the person has been told of.
func (p person) duel() string {
	p.t.Helper()
	found := duelName.FindAllStringSubmatch(p.Transcript(), -1)
	if found == nil {
		p.t.Fatalf("no duel in:\n%s", p.Transcript())
	}
	return found[len(found)-1][1]
}

func TestALoneVisitorDuelsTheComputer(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada := a.player("ada")
		ada.say("duel 6", "the computer plays at 1 to 5")
		ada.say("duel", "If nobody comes, the computer will.")
		code := ada.duel()
		a.Pass(rules.DuelSearch + rules.DuelCountdown)
		has(t, ada.hear("Go! "), "match, 8x10")
		a.player("late").say("join "+code, "that duel has its two players")
		if got := a.standings(nil, code, "player", "computer", "cleared", "game"); !strings.Contains(got, "computer (level 1) 1 0 <nil>") {
			t.Errorf("at the start the standings are %s", got)
		}
		a.Pass(10 * time.Second)
		rig.Eventually(t, "the computer's score to rise", func() bool {
			ada.move()
			return !strings.Contains(ada.say("r", "Scores: "), "(level 1) 0")
		})
		a.fails(ada.key, "match delete "+code, 1, "only an admin")

		// Its whole line counts, though it has had only ten seconds.
		ada.say("leave", "Your score stands")
		ada.told("computer (level 1) won")
		winner := strings.Fields(a.standings(nil, code, "status", "game"))
		has(t, winner[0], "finished")
		game := strings.TrimSuffix(winner[1], ";")
		has(t, a.run(ada.key, "replay --text "+game), "computer (level 1)", "Game is finished")
		lacks(t, a.run(a.Admin, "player list")+a.run(a.Admin, "who")+a.run(nil, "top --size 8x10"), "computer")
		a.fails(a.Admin, "player delete --yes 'comp*'", 1, "")
		a.fails(a.Admin, "player delete --yes 'computer (level 1)'", 1, "")
		has(t, a.run(a.Admin, "verify"), "No faults")

		ada.say("duel 4", "You play the computer (level 4).")
		a.Pass(rules.DuelCountdown)
		ada.hear("Go! ")
		ada.say("leave", "Your score stands")
		ada.say("rematch", "You play the computer (level 3).")
	})
}

func TestAWinAgainstTheComputerClosesTheDuelAndRaisesItsLevel(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada := a.player("ada")
		ada.say("duel 1", "You play the computer (level 1).")
		a.Pass(rules.DuelCountdown)
		ada.hear("Go! ")
		// The best of 200 random lines does not lose to the worst of 12.
		line, err := rules.Level(4).Play(ada.Board, nil, rand.New(rand.NewPCG(1, 2)))
		if err != nil {
			t.Fatal(err)
		}
		for _, move := range line[:len(line)-1] {
			ada.say(move.At.String(), ", cleared ")
		}
		ada.told("You won, with")
		if got := a.standings(nil, ada.duel(), "status", "computer"); got != "finished <nil>; finished 1" {
			t.Errorf("the standings are %s", got)
		}
		ada.say("duel", "is looking for an opponent")
		a.Pass(rules.DuelSearch)
		ada.hear("computer (level 2) has joined.")
	})
}

func TestABotIsAnsweredWhenItsDuelOpens(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		bot := client.Dial(t, a.Addr, rig.Key(t, "bot")...).Start("plain --json", client.NoPty())
		has(t, bot.Expect("}\n"), `"match":null`)
		bot.Send("duel 5\n")
		var matches []rules.Match
		rig.Eventually(t, "the duel to be made", func() bool {
			matches, _ = a.Store.AllMatches(t.Context())
			return len(matches) > 0
		})
		code := matches[0].Code.String()
		a.Pass(rules.DuelCountdown)
		has(t, bot.Expect("}\n"), `"mode":"match"`, `"match":"`+code+`"`, `"error":null`)
		a.Pass(rules.RaceLimit(rules.DuelSize))
		a.wantStandings(code, "1 computer (level 5) finished 80; 2 bot unfinished 0")
	})
}
