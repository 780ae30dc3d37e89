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
	"example.org/gridmatch/internal/testkit/browser"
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
		b := browser.Open(t)
		b.Go(address)
		stepThrough(b, record, func() { b.Press(kb.ArrowRight) })
		b.Click(`.moves [data-move="2"]`)
		wantBoards(b, boards[7])
		rig.Eventually(t, "the address to name the move", func() bool { return browser.Read[string](b, "location.search") == "?move=2" })
		b.Do(chromedp.Reload())
		wantBoards(b, boards[7])
	})
	t.Run("without", func(t *testing.T) {
		b := browser.Open(t).WithoutScripts()
		b.Go(address)
		stepThrough(b, record, func() { b.Follow("#next") })
		b.Follow("#costliest")
		b.WaitFor("#verdict", "lost")
		b.Go(address + "?move=999")
		wantBoards(b, boards[len(boards)-1])
		b.Do(chromedp.Focus(chromedp.CSS("#slider")))
		b.Press(kb.Home + kb.ArrowRight + kb.ArrowRight)
		b.Follow("#go")
		wantBoards(b, boards[2])
		b.Photograph("replay-no-scripts")
	})
}

func TestTheLongestGameOpens(t *testing.T) {
	t.Parallel()
	s := startSite(t, database.SQLite(t))
	log := longestGame(t)
	s.save(s.enrol("otter"), log)
	positions, err := log.Positions()
	must(t, err)
	b := browser.Open(t)
	wantBoard := func(want engine.Board) {
		t.Helper()
		got := browser.Read[[]drawn](b, readBoards)[0].Code
		if got != want.String() {
			t.Fatalf("the page shows %s, and the engine has %s", got, want)
		}
	}
	for _, address := range []string{s.url + "/game/" + log.Game.String(), asFile(t, query.Record{Log: log})} {
		b.Go(address + "?event=12345")
		wantBoard(positions[12345].Board())
		b.Press(kb.End)
		wantBoard(positions[len(positions)-1].Board())
		browser.Read[bool](b, `Object.assign(slider, {value: 7001}).dispatchEvent(new Event("input"))`)
		b.Until(`replay.dataset.frame === "7001"`)
		wantBoard(positions[7001].Board())
	}
	b.Look(360, 740, "dark")
	b.Photograph("largest-phone")
}

func TestAMatchChangesWhileItIsWatched(t *testing.T) {
	t.Parallel()
	const title = `<b>Lab</b> & "4"`
	for _, js := range []bool{true, false} {
		t.Run(fmt.Sprint("JavaScript ", js), func(t *testing.T) {
			s := startSite(t, database.SQLite(t))
			code := s.newMatch("--board aab/abb/ccc --title '" + title + "'")
			b := browser.Open(t)
			if !js {
				b.WithoutScripts()
			}
			b.Go(s.url + "/match/" + strings.ToLower(code))
			b.WaitFor("h1", title)
			b.WaitFor("main", "Nobody has entered yet")
			b.WaitFor("main", "ssh -t play.example.org join "+code)

			ada := rig.Join(t, s.Addr, rig.Key(t, "ada")...)
			ada.Do("join " + code)
			ada.Do("ca")
			entry := ada.Game
			b.WaitFor("#standings", "1 ada 3 33.3%")
			if !js {
				b.Go(s.url + "/match/" + code + "?still")
				if browser.Read[bool](b, `!!document.querySelector("[http-equiv=refresh]")`) {
					t.Error("a page that is held still reloads")
				}
			} else {
				ada.Move()
				b.WaitFor("#standings", "1 ada 6 66.7%")
				s.admin("match close " + code)
				b.WaitFor(".state", "closed")
				if strings.Contains(b.Text("main"), "To enter") {
					t.Error("a closed match still says how to enter")
				}
				s.admin("void " + entry)
				b.WaitFor("#standings", "ada No rank: the game was voided")
			}
		})
	}
}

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
	b := browser.Open(t)
	for name, path := range map[string]string{
		"home": "/", "top": "/top/6x8", "form": "/top/6x8?by=form", "empty": "/top/14x16", "player": "/player/puffin",
		"long-name": "/player/" + longest, "match": "/match/" + code, "missing": "/game/missing",
		"search": "/top/6x8?player=" + longest + longest[:10], "wrong-dates": "/top/6x8?since=today&until=2027-01-01&missing",
		"replay": fmt.Sprint("/game/", record.Log.Game, "?move=", record.Review.Worst()+1),
	} {
		b.Go(s.url + path)
		for _, view := range []struct {
			width, height int64
			scheme        string
		}{{360, 740, "light"}, {360, 740, "dark"}, {1280, 900, "light"}, {1920, 1080, "dark"}} {
			b.Look(view.width, view.height, view.scheme)
			b.Check(fmt.Sprint(name, "-", view.width, "-", view.scheme))
		}
		b.Look(360, 740, "light")
		browser.Read[string](b, `document.documentElement.style.fontSize = "20px"`)
		b.Check(name + "-large-type")
	}
}
