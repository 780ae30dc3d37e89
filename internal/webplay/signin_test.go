package webplay_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/webplay"
	"example.org/gridmatch/sshapp"
)

// member makes a player over SSH, and returns their sign-in code.
func (s *site) member(name string) string {
	p := rig.Join(s.t, s.Addr, rig.Key(s.t, name)...)
	defer p.Exit()
	p.Do("code")
	return p.Code()
}

func (v visitor) name() string { return v.open("", answered).view.Me.Name }

func TestTheCookieIsGuardedAndOnlyItsHashIsStored(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := start(t, o, func(_ *sshapp.Config, c *webplay.Config) { c.Site.Scheme = "https" })
	v, code := s.visitor("192.0.2.1"), s.member("ada")
	contains(t, v.request(http.MethodGet, "", nil), "Cache-Control: no-store", "HttpOnly", "Secure", "SameSite=Lax", "Path=/play")
	contains(t, v.signIn(code, "stay"), "Max-Age=")
	answer := v.signIn(code)
	if contains(t, answer, "204", "no-store"); strings.Contains(answer, "Max-Age") {
		t.Errorf("a shared browser's cookie outlasts it: %s", answer)
	}
	var stored int
	cookie := regexp.MustCompile(`gridmatch=(\w+)`).FindStringSubmatch(answer)[1]
	must(t, database.Connect(t, o).QueryRow(`SELECT count(*) FROM browsers WHERE hash = $1`, cookie).Scan(&stored))
	if stored != 0 || strings.Contains(s.Log(), cookie) || strings.Contains(s.Log(), code) {
		t.Error("the cookie or the code was kept")
	}
}

func TestAnotherSiteCanOpenNoSocketAndSignNobodyIn(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t))
	v, code := s.visitor("192.0.2.1"), s.member("ada")
	v.header.Set("Origin", "https://elsewhere.example")
	if _, err := v.dial(""); err == nil {
		t.Error("it opened a socket")
	}
	contains(t, v.signIn(code), "403")
	contains(t, v.request(http.MethodPost, "/sign-out", nil), "403")
	v.header.Del("Origin")
	if v.name() == "ada" {
		t.Error("it signed the visitor in")
	}
}

func TestWhatEndsASignIn(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := start(t, o, func(_ *sshapp.Config, c *webplay.Config) { c.Heartbeat = time.Second })
		for _, c := range []struct {
			name string
			end  func(visitor)
		}{
			{"leaver", func(v visitor) { v.request(http.MethodPost, "/sign-out", nil) }},
			{"banned", func(visitor) { s.admin("player ban banned") }},
			{"deleted", func(visitor) { s.admin("player delete --yes deleted") }},
			{"robbed", func(visitor) { s.admin("player code robbed") }},
			{"idler", func(visitor) { s.SetClock("2027-01-05T10:32:00Z") }},
		} {
			v := s.visitor("192.0.2.1")
			contains(t, v.signIn(s.member(c.name)), "204")
			address, _ := url.Parse(v.url)
			cookies, b := v.http.Jar.Cookies(address), v.open("", `"name":"`+c.name+`"`)
			c.end(v)
			b.await(`"then":"forget"`)
			v.http.Jar.SetCookies(address, cookies) // as somebody who had copied it would
			if heard := v.open("", `}`).heard; strings.Contains(heard, `"name":"`+c.name+`"`) {
				t.Errorf("the cookie still signs %s in", c.name)
			}
		}
	})
}

func TestAKickThatOvertakesASignOutStillClearsThePage(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := start(t, o)
	v := s.visitor("192.0.2.1")
	contains(t, v.signIn(s.member("ada")), "204")
	b := v.open("", `"name":"ada"`)
	s.admin("kick ada")
	b.await(`"then":"wait"`)

	b = v.open("", `"name":"ada"`)
	database.Exec(t, database.Connect(t, o), `DELETE FROM browsers`) // of which the server has yet to hear
	s.admin("kick ada")
	b.await(`"then":"forget"`)
}

func TestABrowserOfOnesOwnStaysSignedIn(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t))
	own, guest := s.visitor("192.0.2.1"), s.visitor("192.0.2.2")
	own.signIn(s.member("ada"), "stay")
	b := guest.open("", answered)
	b.do("move", b.firstMove())
	s.SetClock("2027-01-20T10:00:00Z")
	if own.name() != "ada" || guest.name() != b.view.Me.Name {
		t.Errorf("a fortnight later they are %s and %s", own.name(), guest.name())
	}
}

func TestAGuestsGamesComeAlongOnlyIfTheyAreClaimed(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := start(t, o)
		code := s.member("ada")
		for _, answer := range []string{"not mine", "mine"} {
			v := s.visitor("192.0.2.1")
			b := v.open("", answered)
			b.do("move", b.firstMove())
			must(t, b.conn.CloseNow())
			contains(t, v.signIn(code, answer), "204")
			if adas := strings.Contains(s.admin("games --player ada"), b.view.Game.Seen.Game); adas != (answer == "mine") {
				t.Errorf("after %q, the game is ada's: %t", answer, adas)
			}
		}
	})
}

func TestAStrangerToAServerForMembersGetsOnlyTheSignIn(t *testing.T) {
	t.Parallel()
	s := start(t, database.SQLite(t))
	s.Hub.Accounts.MembersOnly = true
	v := s.visitor("192.0.2.1")
	if heard := v.open("daily", `"then":"sign in"`).heard; strings.Contains(heard, "board") {
		t.Errorf("a stranger was sent %s", heard)
	}
}
