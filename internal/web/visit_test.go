package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// served stores a game and has it reviewed, and returns it as a guest sees it.
func (s *site) served(r *recorder) query.Record {
	s.save(s.enrol(r.log.Player), withoutHints(r.finish()))
	record, err := s.Hub.Queries.Review(s.t.Context(), rules.Viewer{}, r.log.Game)
	must(s.t, err)
	return record
}

func TestAReplayShowsTheEnginesPositions(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	record := s.served(wanderingGame(t))
	boards, _ := expected(t, record)
	address := s.url + "/game/" + record.Log.Game.String()

	t.Run("with JavaScript", func(t *testing.T) {
		b := openTab(t, withScripts)
		b.open(address)
		b.stepThrough(record, func() { b.press(kb.ArrowRight) })
		b.click(`.moves [data-move="2"]`)
		b.wantBoards(boards[7])
		rig.Eventually(t, "the address to name the move", func() bool { return read[string](b, "location.search") == "?move=2" })
		b.do(chromedp.Reload())
		b.wantBoards(boards[7])
	})
	t.Run("without", func(t *testing.T) {
		b := openTab(t, noScripts)
		b.open(address)
		b.stepThrough(record, func() { b.follow("#next") })
		b.follow("#costliest")
		b.waitFor("#verdict", "lost")
		b.open(address + "?move=999")
		b.wantBoards(boards[len(boards)-1])
		b.do(chromedp.Focus(chromedp.CSS("#slider")))
		b.press(kb.Home + kb.ArrowRight + kb.ArrowRight)
		b.follow("#go")
		b.wantBoards(boards[2])
		b.photograph("replay-no-scripts")
	})
}

func TestTheLongestGameOpens(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	log := longestGame(t)
	s.save(s.enrol("otter"), log)
	positions, err := log.Positions()
	must(t, err)
	b := openTab(t, withScripts)
	wantBoard := func(want engine.Board) {
		t.Helper()
		got := read[[]drawn](b, readBoards)[0].Code
		if got != want.String() {
			t.Fatalf("the page shows %s, and the engine has %s", got, want)
		}
	}
	for _, address := range []string{s.url + "/game/" + log.Game.String(), asFile(t, query.Record{Log: log})} {
		b.open(address + "?event=12345")
		wantBoard(positions[12345].Board())
		b.press(kb.End)
		wantBoard(positions[len(positions)-1].Board())
	}
	b.look(360, 740, "dark")
	b.photograph("largest-phone")
}

func TestAMatchChangesWhileItIsWatched(t *testing.T) {
	t.Parallel()
	const title = `<b>Lab</b> & "4"`
	for _, js := range []scripts{withScripts, noScripts} {
		t.Run(fmt.Sprint("JavaScript ", js), func(t *testing.T) {
			s := startSite(t, database.SQLite(t))
			code := s.newMatch("--board aab/abb/ccc --title '" + title + "'")
			b := openTab(t, js)
			b.open(s.url + "/match/" + strings.ToLower(code))
			b.waitFor("h1", title)
			b.waitFor("main", "Nobody has entered yet")
			b.waitFor("main", "ssh -t play.example.org join "+code)

			ada := rig.Join(t, s.Addr, rig.Key(t, "ada")...)
			ada.Do("join " + code)
			ada.Do("ca")
			b.waitFor("#standings", "1 ada 3 33.3%")
			if js == noScripts {
				b.open(s.url + "/match/" + code + "?still")
				if read[bool](b, `!!document.querySelector("[http-equiv=refresh]")`) {
					t.Error("a page that is held still reloads")
				}
			} else {
				ada.Move()
				b.waitFor("#standings", "1 ada 6 66.7%")
				s.admin("match close " + code)
				b.waitFor(".state", "closed")
				if strings.Contains(b.text("main"), "To enter") {
					t.Error("a closed match still says how to enter")
				}
			}
		})
	}
}

// faults lists what would trouble a visitor on a small screen, a keyboard or a screen reader.
const faults = `(() => {
	const found = [];
	const all = (css) => [...document.querySelectorAll(css)].filter((e) => e.checkVisibility() && !e.closest("[aria-hidden]"));
	if (document.documentElement.scrollWidth > innerWidth) found.push("the page is wider than the window");
	for (const card of all(".card")) if (card.scrollWidth > card.clientWidth) found.push("spills: " + card.className);
	if (all("h1").length !== 1) found.push("not one h1");
	for (const e of all("a, button, input, select, progress")) {
		if (!(e.ariaLabel || e.labels?.length || e.innerText.trim())) found.push("no name: " + e.outerHTML);
	}
	const lightness = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4)
		.reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
	for (const e of all("body *").filter((e) => [...e.childNodes].some((n) => n.data?.trim()) && !e.matches(".spoken"))) {
		const ratio = lightness(getComputedStyle(e).color) / lightness(behind(e));
		if (Math.max(ratio, 1 / ratio) < (e.matches(".board i") ? 3 : 4.5)) found.push("faint: " + e.outerHTML);
	}
	for (const file of performance.getEntriesByType("resource")) if (!file.name.startsWith(origin)) found.push("loads " + file.name);
	return found;
})()`

func TestEveryPageIsLegibleFromAPhoneToAProjector(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	longest := strings.Repeat("W", rules.LongestName)
	s.populate("puffin", "lynx", "brave-wren-214", "Zoë", "محمد", longest)
	record := s.served(newRecorder(t, engine.Ladder()[1], 7))
	code := s.newMatch("--size 6x8 --title 'Friday lunchtime race' --for 20m")
	for i, name := range []string{"ada", "grace", "alan"} {
		p := rig.Join(t, s.Addr, rig.Key(t, name)...)
		playDaily(p)
		p.Do("join " + code)
		for range i + 1 {
			p.Move()
		}
	}
	b := openTab(t, withScripts)
	for name, path := range map[string]string{
		"home": "/", "top": "/top/6x8", "form": "/top/6x8?by=form", "empty": "/top/14x16", "player": "/player/puffin",
		"long-name": "/player/" + longest, "match": "/match/" + code, "missing": "/game/missing",
		"replay": fmt.Sprint("/game/", record.Log.Game, "?move=", record.Review.Worst()+1),
	} {
		b.open(s.url + path)
		for _, view := range []struct {
			width, height int64
			scheme        string
		}{{360, 740, "light"}, {360, 740, "dark"}, {1280, 900, "light"}, {1920, 1080, "dark"}} {
			b.look(view.width, view.height, view.scheme)
			for _, fault := range read[[]string](b, faults) {
				t.Errorf("%s at %v: %s", name, view, fault)
			}
			b.photograph(fmt.Sprint(name, "-", view.width, "-", view.scheme))
		}
	}
}
