package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

var (
	tableRow = regexp.MustCompile(`(?s)<span class="rank[^>]*>(\d+)<.*?<bdi>(.*?)</bdi>.*?figure">([\d.]+)`)
)

func TestLeaderboardsAgreeWithTop(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := startSite(t, o)
		s.populate("ada", "alan", "grace", "Zoë")
		for query, flags := range map[string]string{
			"":                                   "",
			"by=total":                           "--by total",
			"by=FORM":                            "--by form",
			"since=week":                         "--since 2027-01-04",
			"since=today&by=total":               "--since 2027-01-05 --by total",
			"since=2026-12-28&until=2026-12-30":  "--since 2026-12-28 --until 2026-12-30",
			"player=a*":                          "--player 'a*'",
			"player=+zo%C3%AB+&since=&until=&by": "--player Zoë",
			"until=2027-01-04+08:50":             "--until '2027-01-04 08:50'",
			"limit=2":                            "--limit 2",
		} {
			var rows []struct {
				Rank, Cleared int
				Player        string
				Total         int `json:"total_cleared"`
				Form          float64
			}
			must(t, json.Unmarshal([]byte(s.admin("top --json --size 6x8 "+flags)), &rows))
			var want, got []string
			for _, row := range rows {
				figure := fmt.Sprint(row.Cleared)
				if strings.Contains(flags, "total") {
					figure = fmt.Sprint(row.Total)
				} else if strings.Contains(flags, "form") {
					figure = fmt.Sprintf("%.1f", row.Form)
				}
				want = append(want, fmt.Sprint(row.Rank, " ", row.Player, " ", figure))
			}
			for _, row := range tableRow.FindAllStringSubmatch(s.want("/top/6x8?"+query, http.StatusOK), -1) {
				got = append(got, strings.Join(row[1:], " "))
			}
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("?%s shows %q, and top shows %q", query, got, want)
			}
		}
		s.want("/player/ZO%C3%8B", http.StatusOK, "<bdi>Zoë</bdi>", "The best of 12 ranked games", "<polyline")
	})
}

// playDaily finishes today's daily, and returns the game's ID.
func playDaily(p *rig.Player) string {
	p.Do("daily 6x8")
	return p.Finish()
}

func TestWhatAGuestMayNotSeeIsLikeWhatDoesNotExist(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := startSite(t, o)
		s.Deal(rig.Scoring(10), rig.Scoring(20))
		ada := rig.Join(t, s.Addr, rig.Key(t, "ada")...)
		ranked := ada.Finish()
		ada.Do("size 6x8")
		voided := ada.Finish()
		s.admin("void " + voided)
		ada.Move()
		open := ada.Game
		ada.Do("board aab/abb/ccc")
		practice := ada.Finish()
		daily := playDaily(ada)
		code := s.newMatch("--board " + rig.Scoring(30))
		ada.Do("join " + code)
		entry := ada.Finish()
		s.admin("match close " + code)

		nothing := s.want("/game/7KQ2M9XD", http.StatusNotFound, "replay ID --html")
		lists := s.want("/", http.StatusOK, "Online now", "ada") + s.want("/player/ada", http.StatusOK, ranked) +
			s.want("/top/6x8?daily", http.StatusOK, "ada") + s.want("/match/"+code, http.StatusOK, "ada")
		for _, game := range []string{voided, open, practice, daily, entry} {
			for _, path := range []string{"/game/" + game, "/game/" + game + ".jsonl", "/game/" + game + ".png", "/game/" + game + "?move=x"} {
				if s.want(path, http.StatusNotFound) != nothing {
					t.Errorf("%s differs from the page of no game", path)
				}
			}
			if strings.Contains(lists, game) {
				t.Errorf("a list names the private game %s", game)
			}
		}

		if s.want("/game/"+strings.ToLower(ranked)+".jsonl", http.StatusOK) != s.admin("log "+ranked) {
			t.Error("the log differs from the one that `log` prints")
		}
		s.SetClock("2027-01-06T00:00:00Z")
		s.becomes("/game/"+daily, http.StatusOK)
		s.want("/top/6x8?date=2027-01-05", http.StatusOK, "game/"+daily)
		s.want("/game/"+ranked, http.StatusOK)
		s.admin("void " + ranked)
		s.becomes("/game/"+ranked, http.StatusNotFound)
	})
}

func TestAClassMatchHasNoPage(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	s.admin("class new cs102")
	code := s.newMatch("--class cs102 --board " + rig.Scoring(30))
	if s.want("/match/"+code, http.StatusNotFound) != s.want("/match/7KQ2M9", http.StatusNotFound) {
		t.Error("a class's match differs from no match")
	}
}

func TestMembersOnlyShowsOnlyHowToConnect(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.MembersOnly = true })
	s.Deal(rig.Scoring(10))
	game := rig.Join(t, s.Addr, rig.Key(t, "lovelace")...).Finish()
	code := s.newMatch("--board " + rig.Scoring(30))
	pages := s.want("/", http.StatusOK, "ssh play.example.org", fingerprint, "sign-in code")
	for _, path := range []string{"/top/6x8", "/player/lovelace", "/game/" + game, "/game/" + game + ".jsonl", "/match/" + code} {
		pages += s.want(path, http.StatusNotFound, "for its members")
	}
	if strings.Contains(pages, "lovelace") || strings.Contains(pages, "top/") {
		t.Errorf("a page names a player or links to a table:\n%s", pages)
	}
}

func TestAPageShowsAReviewOnlyOnceItIsStored(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	log := reviewedGame(t).Log
	s.save(s.enrol("otter"), withoutHints(log))
	game := log.Game.String()
	s.want("/game/"+game, http.StatusOK, "Nobody has reviewed this game")
	review, err := s.Store.Review(t.Context(), log.Game)
	if err != nil || review != nil {
		t.Fatalf("after a visit to its page, the game has the review %v, %v", review, err)
	}
	s.admin("review " + game)
	s.want("/game/"+game+"?move=2", http.StatusOK, "The costliest", `class="better"`, `class="stranded"`, " strands ")
	if !strings.Contains(client.Run(t, s.Addr, "replay --html "+game).Stdout, "The costliest") {
		t.Error("replay --html left out the stored review")
	}
}

func TestEmptyAndWrongPagesSayWhatToDo(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	s.enrol("ada")
	for _, c := range []struct {
		path   string
		status int
		text   string
	}{
		{"/", 200, "Nobody is online. Be the first."},
		{"/top/14x16", 200, "each game that you finish opens the next size"},
		{"/top/6x8?since=2026-12-01&until=2026-12-07", 200, "<h1>Best games on 6x8, 1 Dec 2026 to 7 Dec 2026</h1>"},
		{"/top/6x8?until=2026-12-07", 200, "Choose other dates"},
		{"/top/6x8?since=2028-01-01", 200, "still to come"},
		{"/top/6x8?date=2026-12-07", 200, "Choose another day"},
		{"/top/6x8?from=50", 200, "ends before this page"},
		{"/player/ada?before=x", 400, "no place in a list"},
		{"/top/6%C3%978?by=form", 200, "It takes 5 games"},
		{"/top/6x8?daily", 200, "daily 6x8"},
		{"/top/6x8?player=%22%3E%3Cscript%3E", 200, "“&#34;&gt;&lt;script&gt;”"},
		{"/top/6x8?player=%00%FF", 200, "Nobody on this table"},
		{"/player/ada", 200, "Finish a ladder game"},
		{"/player/%00%FF", 404, "changed their name"},
		{"/top/7x7", 404, "from 6x8 to 14x16"},
		{"/game/abc", 404, "Check the ID"},
		{"/match/!", 404, "Check the code"},
		{"/a/b/c/", 404, `href="../../../top/6x8"`},
		{"/static/none.js", 404, "Check the address"},
		{"/top/6x8?by=luck", 400, "choose best, total or form"},
		{"/top/6x8?since=1/2/27", 400, "write YYYY-MM-DD"},
		{"/top/6x8?daily&since=today", 400, "A daily has one day"},
		{"/top/6x8?by=form&daily", 400, "takes no dates"},
		{"/top/6x8?since=today&until=yesterday", 400, `value="yesterday" aria-invalid="true" autofocus><span class="error">The table would end before it starts`},
		{"/top/6x8?class=cs102", 400, "leaderboard has no page"},
		{"/top/6x8?limit=-1", 400, "whole number"},
	} {
		s.want(c.path, c.status, c.text)
	}
}
