package play_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func nameOf(p *rig.Player) string {
	return regexp.MustCompile(`Name: (\S+)`).FindStringSubmatch(p.Do("whoami"))[1]
}

func TestFortyKeylessClientsOnOneAccountAreFortyPlayers(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		var lab []*rig.Player
		names := map[string]bool{}
		for range 40 {
			s.Deal(roomy)
			lab = append(lab, s.join(client.User("student")))
		}
		for _, p := range lab {
			p.Send("fa\n")
		}
		for _, p := range lab {
			contains(t, p.Read("--> "), "Sign-in code: ")
			names[nameOf(p)] = true
		}
		equal(t, "names", len(names), 40)
		for _, p := range lab {
			p.Drop()
		}
		rig.Eventually(t, "all to leave", func() bool { return strings.HasPrefix(s.admin("who"), "Nobody") })
		for _, p := range lab {
			next := s.join(client.User("student"))
			next.Try("login "+strings.ToLower(strings.ReplaceAll(p.Code(), "-", " ")), "Resumed game "+p.Game+" at move 2")
		}
	})
}

func TestAKeyIsAPlayerAndALoginNameIsNot(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := client.Key(client.NewKey(t))
		ada, late := s.join(key, client.User("ada")), s.join(rig.Key(t, "ADA")...)
		lacks(t, ada.Move(), "Sign-in code")
		contains(t, late.Move(), "Someone has just taken the name ADA")
		equal(t, "the same key", nameOf(s.join(key, client.User("other"))), "ada")
		for _, stranger := range []*rig.Player{
			late, s.join(rig.Key(t, "ada")...), s.join(client.User("ada")), s.join(key, client.User("guest")), s.join(rig.Key(t, "\x1b[2J")...),
		} {
			if name := nameOf(stranger); !regexp.MustCompile(`^[a-z]+-[a-z]+-\d+$`).MatchString(name) {
				t.Errorf("got %q, want a generated name", name)
			}
		}
		contains(t, s.run("whoami --json", s.Admin[1], client.User("guest")), `"method":"guest","key":null,"role":"player"`)
		late.Try("name Ada", "Error: the name Ada is taken")
		late.Try("name 李明", "You are now 李明.")
	})
}

func TestNothingIsStoredBeforeAMoveOrAName(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		db := database.Connect(t, s.options)
		count := func() (n int) {
			if err := db.QueryRow(`SELECT (SELECT count(*) FROM players) + (SELECT count(*) FROM player_keys) + (SELECT count(*) FROM games)`).Scan(&n); err != nil {
				t.Fatal(err)
			}
			return n - 2 // an admin and their key are stored at once, to keep their name
		}
		s.admin("whoami")
		ada, guest := s.join(rig.Key(t, "ada")...), s.join()
		for _, line := range []string{"r", "top", "games", "zz", "settings mouse off", "board aaa", "whoami"} {
			ada.Do(line)
			guest.Do(line)
		}
		rig.Eventually(t, "who to list ada", func() bool { return strings.Contains(s.admin("who"), "ada") })
		equal(t, "rows", count(), 0)
		guest.Try("name bob", "Sign-in code: ")
		equal(t, "rows", count(), 1)
		s.join().Try("login "+guest.Code(), "Signed in as bob")
		guest.Try("settings", "mouse is off")
	})
}

func TestAGuestBringsTheirGamesAlong(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		s.score(ada, 8)
		ada.Do("code")
		old := ada.Code()
		ada.Do("code")
		ada.Exit()

		guest := s.join()
		best := s.score(guest, 40)
		guest.Move()
		open := guest.Game
		guest.Try("login "+old+"\n", "nobody's sign-in code", "Error: not signed in")
		guest.Try("login "+ada.Code(), "Signed in as ada. The games you played as a guest are now yours.", "Resumed game "+open)
		equal(t, "the leaderboard", fmt.Sprint(s.rows("top")), fmt.Sprint([]row{{Game: best, Player: "ada", Size: "6x8", Rank: 1, Cleared: 40}}))
		s.join().Try("login "+guest.Code()+"\n", "nobody's sign-in code")

		guest.Try("logout", "a new guest", "ladder, 6x8, cleared 0")
		guest.Try("games", "There are no games to show.")
		guest.Try("resume "+open, "Error: you have no open game")
	})
}

func TestPasswords(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join()
		ada.Do("name ada")
		ada.Try("password\nshort\nshort", "Error: a password needs at least 6")
		ada.Try("password\nhunter-one\nhunter-two", "Error: the two passwords differ")
		s.join().Try("login ada\nhunter-one", "Error: ada has no password")
		ada.Try("password\nhunter-é \nhunter-é ", "Password set.")
		ada.Try("password\nhunter-wrong", "Old password: ", "Error: wrong password")

		lab := client.Dial(t, s.Addr).Start("plain")
		lab.Expect("--> ")
		lab.Line("login ADA")
		lab.Expect("Password: ")
		lab.Line("hunter-e\u0301 ")
		lab.Expect("Signed in as ada.")
		lacks(t, lab.Raw(), "hunter")

		ada.Try("password\nhunter-é \nhunter-new\nhunter-new", "Password set.")
		s.join().Try("login ada\nhunter-é ", "Error: wrong password")
		s.join().Try("login ABCD-EFGH-JKM\n", "which has 12 letters and digits", "Error: not signed in")
		byName := s.join()
		byName.Try("login young-fox-496\n", "Error: not signed in")
		lacks(t, byName.Transcript(), "nobody's")
		s.join().Try("login nobody\nhunter-new", "Error: wrong name or code")

		var codeHash, passwordHash string
		if err := database.Connect(t, s.options).QueryRow(`SELECT code_hash, password_hash FROM players`).Scan(&codeHash, &passwordHash); err != nil {
			t.Fatal(err)
		}
		contains(t, passwordHash, "$argon2id$")
		lacks(t, codeHash+passwordHash+s.Log(), "hunter", ada.Code(), strings.ReplaceAll(ada.Code(), "-", ""))
	})
}

func TestWrongGuessesSlowNobodyElse(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := server{rig.Start(t, o), t, o}
	key := rig.Key(t, "ada")
	ada, bob := s.join(key...), s.join()
	ada.Do("password", "ada's word", "ada's word")
	ada.Do("code")
	bob.Do("name bob")
	bob.Do("password", "bob's word", "bob's word")

	s.join().Send(strings.Repeat("login ada\nguess\n", 10))
	db := database.Connect(t, o)
	rig.Eventually(t, "the guesses to be spaced out", func() bool {
		var guesses int
		return db.QueryRow(`SELECT guesses FROM players WHERE name = 'ada'`).Scan(&guesses) == nil && guesses >= 4
	})
	// As if many connections had taken every turn for a long time to come.
	database.Exec(t, db, `UPDATE players SET next_guess_at = next_guess_at + 3600000 WHERE name = 'ada'`)
	s.join().Try("login ada\nada's word", "Signed in as ada")

	s.join().Try("login bob\nbob's word", "Signed in as bob")
	s.join().Try("login "+ada.Code(), "Signed in as ada")
	equal(t, "the key's player", nameOf(s.join(key...)), "ada")
}

func TestLinkAndUnlink(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		home, laptop := rig.Key(t, "ada"), rig.Key(t, "work")
		ada := s.join(home...)
		ada.Move()
		ada.Try("unlink", "no longer signs in as ada", "Sign-in code: ")
		lacks(t, s.run("whoami", home...), "Name: ada")
		ada.Try("link", "shared account")
		ada.Try("yes", "This key now signs in as ada")

		p := s.join(laptop...)
		p.Do("login " + ada.Code())
		p.Do("link")
		p.Try("", "was not linked")
		p.Try("unlink", "Error: this key is not linked")
		p.Do("link")
		p.Do("y")
		for _, key := range [][]client.Option{home, laptop} {
			contains(t, s.run("whoami", key...), "Name: ada\nSign-in: key")
		}
	})
}

func TestAnAdminRestoresAPlayerWhoLostTheirKey(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		ada.Move()
		ada.Exit()
		code := regexp.MustCompile(`\w{4}-\w{4}-\w{4}`).FindString(s.admin("player code ada"))
		s.join().Try("login "+code, "Resumed game "+ada.Game)
		contains(t, s.Log(), `action="player code" subject=ada`)
		lacks(t, s.Log(), code)
	})
}

func TestAdminRightsStayWithTheKeyUntilLogout(t *testing.T) {
	onEach(t, func(_ *testing.T, s server) {
		boss := s.join(s.Admin...)
		boss.Do("code")
		p := s.join()
		p.Do("login " + boss.Code())
		p.Try("whoami", "Name: boss", "Role: player")
		boss.Try("whoami", "Role: admin")
		boss.Do("logout")
		boss.Try("whoami", "Role: player")
	})
}

func TestModerationReachesSessionsOnEveryServer(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		far, key := s.another(), rig.Key(t, "ada")
		ada, bob := far.join(key...), far.join(rig.Key(t, "bob")...)
		ada.Move()
		ada.Do("code")
		bob.Move()
		screen := client.Dial(t, s.Addr, key...).Shell()
		screen.WaitFor("-->")
		watcher := client.Dial(t, far.Addr, key...).Start("watch bob", client.NoPty())
		watcher.Expect("Watching bob")

		s.admin("player rename ada eve")
		ada.Expect("Your name is now eve.")
		s.admin("player ban eve")
		for _, session := range []*client.Session{ada.Session, screen, watcher} {
			equal(t, "status", session.Wait(), 1)
			contains(t, session.Transcript(), "banned")
		}
		equal(t, "terminal modes left set", fmt.Sprint(screen.Modes()), "[]")
		contains(t, client.Run(t, s.Addr, "", key...).Stdout, "Error: this player is banned")
		s.join().Try("login "+ada.Code(), "Error: this player is banned")

		s.admin("player unban eve")
		s.join(key...).Want("Resumed game " + ada.Game)
		s.admin("player delete bob --yes")
		equal(t, "status", bob.Wait(), 1)
		equal(t, "games left", len(s.rows("games")), 1)
	})
}

func TestANewNameReachesWhoWhateverThePlayerIsDoing(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		s.join(key...).Move()
		s.join(rig.Key(t, "bob")...).Move()
		client.Dial(t, s.Addr, key...).Start("plain --json", client.NoPty()).Expect("}\n")
		client.Dial(t, s.Addr, key...).Start("watch bob", client.NoPty()).Expect("Watching bob")
		client.Dial(t, s.Addr, key...).Shell().WaitFor("-->")
		sessions := func(name string) int { return strings.Count(s.admin("who --json"), `{"player":"`+name+`"`) }
		rig.Eventually(t, "four sessions", func() bool { return sessions("ada") == 4 })

		s.admin("player rename ada eve")
		rig.Eventually(t, "the new name", func() bool { return sessions("eve") == 4 })
	})
}
