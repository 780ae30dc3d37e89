package class_test

import (
	"errors"
	"strings"
	"testing"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestANewCodePutsAnImpostorOut(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, other := newSchool(t, o), rig.Start(t, o)
		ada := s.students["alovelace2"]
		for _, replace := range []func() string{
			func() string { return codes(t, s.grace.run("class code cs102 alovelace2"))["alovelace2"].code },
			func() string { return codeIn(t, s.boss.run("player code Augusta Lovelace")) },
		} {
			planted, impostor := s.withKey(ada.code), rig.Join(t, other.Addr)
			impostor.Try("login "+ada.code, "Signed in as")
			rig.Eventually(t, "the impostor to be listed", func() bool { return column(t, s.grace.run("who --csv"), "method") == "code" })
			quick, stale := s.session(ada.code)
			cookie, err := quick.IssueCookie(account.NewCookie(), true)
			must(t, err)

			ada.code = replace()
			impostor.Expect("has ended this session")
			impostor.Wait()
			browser, err := s.Hub.Accounts.Greet(t.Context(), account.Caller{Cookie: cookie})
			must(t, err)
			if strings.Contains(planted.run("whoami"), ada.player) || browser.Stored() {
				t.Error("a key or a browser still signs in")
			}
			// In the moment before a session ends, it cannot make itself a way back in.
			must(t, quick.Reload(t.Context()))
			_, signIn := quick.SignIn(t.Context(), stale, rules.ByPassword)
			for _, err := range []error{quick.ReplaceCode(t.Context()), quick.Link(t.Context()), quick.SetPassword(t.Context(), "hash"), signIn} {
				if !errors.Is(err, rules.ErrReset) {
					t.Errorf("got %v", err)
				}
			}
		}
		owner := rig.Join(t, s.Addr)
		owner.Try("login "+ada.code, "Signed in as "+ada.player)
		owner.Try("code", "Sign-in code")
	})
}

// session signs in with no connection, so that nothing ends it.
func (s *school) session(code string) (*account.Session, rules.Player) {
	s.t.Helper()
	session, err := s.Hub.Accounts.Greet(s.t.Context(), account.Caller{Key: "SHA256:impostor"})
	must(s.t, err)
	player, err := session.PlayerWithCode(s.t.Context(), account.Code(code))
	must(s.t, err)
	_, err = session.SignIn(s.t.Context(), player, rules.ByCode)
	must(s.t, err)
	return session, player
}

func TestSlips(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		slip := func(id string) string {
			return s.user().feed("class cards", s.grace.run("class code cs102 "+id)).Stdout
		}
		contains(t, slip("sosample7"), "ssh guest@play.example.org", ">sosample7<")
		if strings.Contains(slip("alovelace2"), "alovelace2") {
			t.Error("a slip has an id that it does not need")
		}
		for _, none := range []string{"", s.grace.feed("class import cs102 -", canvas).Stdout} {
			s.grace.refusedWith("class cards", none, "no codes", "class code CLASS --all")
		}
	})
}

func TestStaffNameAPlayerByIDOrRealName(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		name, match := s.students["alovelace2"].player, s.setMatch("")
		entry := s.sit("alovelace2", match, 1)
		s.sit("znunez", match, 1)
		ada := s.seat("alovelace2")
		ada.Do("board " + rig.Scoring(5))
		ada.Finish()
		ada.Do("ladder")
		ada.Finish()
		s.awaitSessions(1)
		for _, way := range []string{"00123", "'lovelace, augusta'"} {
			equal(t, column(t, s.grace.run("games --csv --match "+match+" --player "+way), "game"), entry)
			s.grace.run("top --player "+way, name)
			s.boss.run("player list --player "+way, name)
			s.alan.refused("games --player "+way, "no player named")
		}
		if games := table(t, s.grace.run("games --csv --match "+match)); len(games) != 2 {
			t.Errorf("the match has the games %v", games)
		}
		s.alan.refused("games --match "+match, "for one class")
		s.grace.run("player rename Augusta Lovelace ada", "is now ada")
		s.grace.run("kick Augusta Lovelace", "of ada")
		s.grace.refused(`kick "Samwise O'Sample"`, "any of 2 students")

		// Her own key makes a second player, who is named after her login.
		rig.Join(t, s.Addr, rig.Key(t, "alovelace2")...).Move()
		s.grace.run("player unlock alovelace2", "ada's name")
		s.boss.refused("player ban alovelace2", "alovelace2 (not a student)", "ada (id alovelace2)", "@alovelace2")
		s.boss.run("player delete --yes @alovelace2", "alovelace2 is deleted")
		s.boss.run("void --yes --player alovelace2", "by ada")
		s.boss.run("class teacher add cs101 00123", "ada is now a teacher")
		s.boss.run("class teacher remove cs101 Augusta Lovelace", "ada is no longer")
	})
}
