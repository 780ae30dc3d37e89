package web_test

import (
	"fmt"
	"html"
	"image/png"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

// pageLink returns the query of a page's "prev" or "next" link, or "" if it has none.
func pageLink(page, rel string) string {
	link := regexp.MustCompile(`rel="` + rel + `" href="[^"?]*([^"#]*)`).FindStringSubmatch(page)
	if link == nil {
		return ""
	}
	return "?" + strings.TrimPrefix(html.UnescapeString(link[1]), "?")
}

// walk follows links to the last page and back, and returns what it found on the way out.
func (s *site) walk(path, query string, item *regexp.Regexp) (items []string) {
	s.t.Helper()
	var pages []string
	for ; query != ""; query = pageLink(pages[len(pages)-1], "next") {
		pages = append(pages, s.want(path+query, http.StatusOK))
		items = append(items, item.FindAllString(pages[len(pages)-1], -1)...)
	}
	for i := 1; i < len(pages); i++ {
		if s.want(path+pageLink(pages[i], "prev"), http.StatusOK) != pages[i-1] {
			s.t.Errorf("the way back from page %d of %s is to another page", i+1, path)
		}
	}
	return items
}

func TestListsComeInPagesBothWays(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := startSite(t, o)
		ada := s.enrol("ada")
		for seed := range uint64(45) {
			s.save(ada, newRecorder(t, engine.Ladder()[0], seed).finish())
		}
		for seed := range uint64(6) {
			s.save(s.enrol(fmt.Sprint("rival", seed)), newRecorder(t, engine.Ladder()[0], seed).finish())
		}
		games := s.walk("/player/ada", "?", regexp.MustCompile(`Replay game \w+`))
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(games)))); len(games) != 45 || distinct != 45 {
			t.Errorf("the pages list %d games, of which %d differ", len(games), distinct)
		}
		second := pageLink(s.want("/player/ada", http.StatusOK), "next")
		s.admin("void " + second[len(second)-8:])
		s.want("/player/ada"+second+"&fresh", http.StatusOK, games[20])

		names := regexp.MustCompile(`<bdi>\w+`)
		whole := names.FindAllString(s.want("/top/6x8", http.StatusOK), -1)
		if paged := s.walk("/top/6x8", "?limit=3", names); len(whole) != 7 || !slices.Equal(paged, whole) {
			t.Errorf("the pages have %q, and the table %q", paged, whole)
		}
		if paged := s.walk("/top/6x8", "?limit=4&player=rival*", names); len(paged) != 6 {
			t.Errorf("the pages of a search have %q", paged)
		}
		last := strings.TrimPrefix(whole[6], "<bdi>")
		s.want("/player/"+last, http.StatusOK, "top/6x8?find="+last+"#found")
		s.want("/top/6x8?limit=2&find="+last, http.StatusOK, `id="found"`, whole[6], "from=5")
	})
}

func TestFormIsShownAsTopHasIt(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	ada := s.enrol("ada")
	for seed := range uint64(6) {
		r := newRecorder(t, engine.Ladder()[0], seed)
		r.do(gamelog.Move, gamelog.Hint) // so that it counts for form, and does not rank
		s.save(ada, r.finish())
	}
	s.want("/top/6x8?by=form", http.StatusOK, `wide">–</td>`, `wide">6</td>`)
	if strings.Contains(s.want("/player/ada", http.StatusOK, "<polyline"), "Lapsed") {
		t.Error("a form that stands is shown as lapsed")
	}
	s.SetClock("2027-02-06T00:00:00Z")
	s.want("/player/ada?later", http.StatusOK, "Lapsed")
}

func TestTheFormKeepsEveryChoice(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	b := browser.Open(t)
	b.Go(s.url + "/top/6x8?by=total&since=week&until=2027-01-09+08:50&limit=5")
	b.Click("[name=player]")
	b.Press("ada")
	b.Follow(".filter button")
	if got := browser.Read[string](b, "location.search"); got != "?by=total&limit=5&player=ada&since=week&until=2027-01-09+08%3A50" {
		t.Errorf("the search went to %s", got)
	}
}

func TestAPageOfALongGameCostsWhatItShows(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := startSite(t, o)
	r := newRecorder(t, engine.Ladder()[0], 1)
	r.do(gamelog.Move)
	for range 1500 {
		r.do(gamelog.Undo, gamelog.Redo)
	}
	s.save(s.enrol("otter"), r.finish())
	path := "/game/" + r.log.Game.String()
	if page := s.want(path+"?event=1000", http.StatusOK); len(page) > 60<<10 {
		t.Errorf("a page has %d bytes", len(page))
	}
	database.Exec(t, database.Connect(t, o), `ALTER TABLE events RENAME TO elsewhere`)
	s.want(path+"?event=2001", http.StatusOK, "undo goes back")
	database.Exec(t, database.Connect(t, o), `ALTER TABLE elsewhere RENAME TO events`)
	s.admin("void " + r.log.Game.String())
	s.want(path+"?event=2002", http.StatusNotFound)
}

func TestAGameHasAPictureForPreviews(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.Origin, c.Prefix = "https://example.org", "/gm" })
	s.Deal(rig.Scoring(10))
	path := "/gm/game/" + rig.Join(t, s.Addr).Finish()
	s.want(path, http.StatusOK, `property="og:image" content="https://example.org`+path+`.png"`)
	picture, err := png.Decode(strings.NewReader(s.want(path+".png", http.StatusOK)))
	must(t, err)
	if red, green, _, _ := picture.At(240, 50).RGBA(); picture.Bounds().Dx() != 1200 || red>>8 != 0xd7 || green>>8 != 0x5f {
		t.Errorf("the picture is %v, and its first tile is %v", picture.Bounds(), picture.At(240, 50))
	}
}

func TestAMatchsPageKeepsItsCommandAndWarningInView(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t), func(c *web.Config) { c.SSH.Play = "https://games.example.org/play" })
	code := s.newMatch("--board aab/abb/ccc")
	for range 14 {
		rig.Join(t, s.Addr).Do("join " + code + "\nca")
	}
	b := browser.Open(t)
	b.Go(s.url + "/match/" + code)
	browser.Read[bool](b, `offline.hidden = false`)
	for _, width := range []int64{360, 1280} {
		b.Look(width, 500, "light")
		browser.Read[int](b, `scrollTo(0, 200), 0`)
		b.Until(`(offline.hidden = false, [offline, document.querySelector(".terminal")]).map((e) => e.getBoundingClientRect()).every((r) => r.top >= 0 && r.bottom <= innerHeight)`)
		b.WaitFor("#standings thead", "Time")
		b.Check(fmt.Sprint("match-long-", width))
	}
}

func TestPuzzleRatingsAreOnThePagesAndInTop(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := startSite(t, o)
		db, now := database.Connect(t, o), s.Hub.Clock.Now()
		for name, rating := range map[string]rules.Rating{
			"ada": {Points: 1200, Tried: 12, Latest: now}, "alan": {Points: 1100, Tried: 10, Latest: now}, "grace": {Points: 900, Tried: 11, Latest: now},
			"new": {Points: 1500, Tried: 9, Latest: now}, "gone": {Points: 1400, Tried: 20, Latest: now.AddDate(0, -2, 0)},
		} {
			database.Exec(t, db, fmt.Sprintf(`INSERT INTO ratings VALUES (%d, %d, 7, %d, %d)`, s.enrol(name).Player, rating.Points, rating.Tried, rating.Latest.UnixMilli()))
		}
		if got := strings.Fields(s.admin("top --puzzles --csv --limit 2")); !slices.Equal(got, []string{"rank,player,rating,solved,tried", "1,ada,1200,7,12", "2,alan,1100,7,10"}) {
			t.Errorf("top --puzzles prints %q", got)
		}
		for _, flags := range []string{"--size 6x8", "--daily", "--by form", "--since today"} {
			if refused := client.Run(t, s.Addr, "top --puzzles "+flags); refused.Status != 2 || !strings.Contains(refused.Stderr, "puzzles") {
				t.Errorf("with %s: %+v", flags, refused)
			}
		}
		if got := s.walk("/top/puzzles", "?limit=2", regexp.MustCompile(`<bdi>\w+`)); !slices.Equal(got, []string{"<bdi>ada", "<bdi>alan", "<bdi>grace"}) {
			t.Errorf("the pages have %q", got)
		}
		s.want("/player/grace", http.StatusOK, "<b>900</b>", `top/puzzles?find=grace#found">rank 3`, "Solved 7 of 11")
		s.want("/player/new", http.StatusOK, "provisional")
		s.want("/player/gone", http.StatusOK, "lapsed")
	})
}

func TestADuelsPageLabelsTheComputer(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	ada := s.enrol("ada")
	plan := match.DuelPlan(3)
	plan.Lobby = ada.ID
	s.node.Announce(ada)
	duel, err := s.Hub.Matches.Create(t.Context(), rules.Viewer{Player: ada.Player}, plan)
	must(t, err)
	s.want("/match/"+duel.Code.String(), http.StatusOK, "computer (level 3)")
	s.want("/player/computer%20(level%203)", http.StatusNotFound)
}
