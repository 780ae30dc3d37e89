package play_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestCommandsTakeWhatPeopleType(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		for i := range 21 {
			s.score(s.join(rig.Key(t, fmt.Sprint("p", i))...), 8+i)
		}
		for _, command := range []string{"top --csv", "games --csv"} {
			cut := client.Run(t, s.Addr, command, s.Admin...)
			equal(t, "lines of "+command, strings.Count(cut.Stdout, "\n"), 21)
			contains(t, cut.Stderr, "--limit 0")
			for _, limit := range []string{"all", "0", "21", "3"} {
				equal(t, "the note for --limit "+limit, client.Run(t, s.Addr, command+" --limit "+limit, s.Admin...).Stderr, "")
			}
		}
		for typed, same := range map[string]string{
			"top --limit all": "top --limit 0", "top --by Total": "top --by total", "top 6x8": "top --size 6x8",
			"games --since today": "games --since 2027-01-05", "replay --state Finished": "replay --state finished",
		} {
			equal(t, typed, s.admin(typed), s.admin(same))
		}
		for _, command := range []string{"top --player p1 --player p2", "games --player p1 --player p2", "top 6x8 --size 8x10", "top --limit some", "void"} {
			equal(t, "the status of "+command, client.Run(t, s.Addr, command, s.Admin...).Status, 2)
		}
	})
}

func TestAnActionThatChangesNothingSaysSo(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		game := s.score(s.join(rig.Key(t, "ada")...), 8)
		for _, command := range []string{"void --undo " + game, "player unban ada", "player rename ada ada", "void --undo --yes --player ada"} {
			contains(t, s.admin(command), "nothing changed")
		}
		for _, command := range []string{"void " + game, "player ban ada"} {
			lacks(t, s.admin(command), "nothing changed")
			contains(t, s.admin(command), "nothing changed")
		}
	})
}

func TestAPatternShowsItsMatchesBeforeItActs(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.score(s.join(rig.Key(t, "spam-old")...), 8)
		s.SetClock("2027-01-06T10:00:00Z")
		for _, name := range []string{"spam-1", "spam-2", "ada"} {
			s.score(s.join(rig.Key(t, name)...), 8)
		}
		for _, command := range []string{"void 'spam-*' --since today", "player delete 'spam-*' --since today"} {
			declined := client.Run(t, s.Addr, command, append(s.Admin, client.Stdin("no\n"))...)
			contains(t, declined.Stdout, "The pattern matches 2 players:\n  spam-1\n  spam-2\n")
			equal(t, "status", declined.Status, 1)
			equal(t, "rows after no", len(s.rows("top")), 4)
		}
		contains(t, s.admin("void 'spam-?' --yes"), "Marked 2 games by 2 players as void.")
		equal(t, "rows after void", len(s.rows("top")), 2)
		s.admin("void --undo 'spam-?' --yes")
		equal(t, "rows after void --undo", len(s.rows("top")), 4)
		contains(t, s.admin("player delete 'spam-*' --yes"), "3 players are deleted.")
		equal(t, "games left", len(s.rows("games")), 1)
		contains(t, s.Log(), `action="player delete" subject=spam-2`)
		contains(t, client.Run(t, s.Addr, "player delete 'spam-*'", s.Admin...).Stderr, "no player matches")
		contains(t, s.admin("verify"), "No faults")
	})
}

func TestAnAdminWhoHasNotEnteredADailyMayReviewIt(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		ada := s.join(key...)
		ada.Do("daily")
		game := ada.Finish()
		contains(t, s.admin("review "+game), "Review of game "+game)
		contains(t, client.Run(t, s.Addr, "review "+game, key...).Stderr, "no review until the day ends")
		boss := s.join(s.Admin...)
		boss.Do("daily")
		boss.Move()
		contains(t, client.Run(t, s.Addr, "review "+game, s.Admin...).Stderr, "no review until the day ends")
	})
}

func TestADayWithNoMidnightIsThatDay(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		if err := s.Store.Set(store.Timezone, "America/Santiago"); err != nil {
			t.Fatal(err)
		}
		s = s.another()
		s.SetClock("2026-09-05T23:30:00-04:00")
		p := s.join()
		s.score(p, 8)
		s.SetClock("2026-09-06T12:00:00-03:00")
		p.Do("daily 6x8")
		p.Finish()
		equal(t, "rows on that day's daily", len(s.rows("top --daily --date 2026-09-06")), 1)
		equal(t, "ladder rows since that day", len(s.rows("top --since 2026-09-06")), 0)
		p.Try("top 6x8 today", "Nobody is on this leaderboard")
		p.Try("top form", "and one in the last 30 days", "settings ladder stay")
	})
}

func TestTheWrongKeyIsExplained(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		contains(t, s.run("whoami", key...), "IdentitiesOnly=yes")
		contains(t, client.Run(t, s.Addr, "who", key...).Stderr, "IdentitiesOnly=yes")
	})
}
