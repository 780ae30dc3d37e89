package class_test

import (
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// everyCommand reads the names of the commands from their own help, so that a
// new one is tried without being listed here.
func everyCommand(u user, path string) []string {
	listed := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z][a-z]`).FindAllStringSubmatch(u.run("help "+path), -1)
	if len(listed) == 0 {
		return []string{path}
	}
	var all []string
	for _, name := range listed {
		if name[1] != "help" {
			all = append(all, everyCommand(u, strings.TrimSpace(path+" "+name[1]))...)
		}
	}
	return all
}

func TestRealNamesReachOnlyTheClassesStaff(t *testing.T) { database.Each(t, tryEveryCommand) }

func tryEveryCommand(t *testing.T, o store.Options) {
	s := newSchool(t, o)
	name := s.students["alovelace2"].player
	ada := s.seat("alovelace2")
	game := ada.Finish()
	match := s.setMatch("--title Lab")
	ada.Do("join " + match)
	ada.Move()
	before := s.grace.run("class show cs102 --csv", "Lovelace")
	s.grace.run("match show "+match, "Lovelace")
	s.boss.run("class show cs102", "Lovelace")
	s.grace.run("class mark cs102 sosample Lab 50")
	state := func() string {
		return s.grace.run("class marks cs102 --all") + column(t, s.grace.run("match list --csv"), "closes_at")
	}
	marks := state()
	commands := everyCommand(s.boss, "")
	contains(t, strings.Join(commands, ","), "class teacher add", "class mark,", "match extend", "match show", "player list", "top")

	classmate := s.withKey(s.students["znunez"].code)
	for who, u := range map[string]user{"a guest": s.user(), "a classmate": classmate, "another teacher": s.alan} {
		var seen strings.Builder
		for _, command := range commands {
			if strings.HasSuffix(command, "watch") { // which lasts, and is among the screens below
				continue
			}
			for _, args := range []string{
				"", "--json", "--class cs102", "cs102", "cs102 --all", "cs102 " + name, match, match + " --csv", game, name,
				"cs102 " + name + " Lab 100", "cs102 --title Lab --points 5", "cs102 " + name + " --yes", match + " --yes", match + " 5m --student " + name, "--match " + match,
			} {
				result := u.conn.Run(command + " " + args)
				seen.WriteString(result.Stdout + result.Stderr)
			}
		}
		for _, command := range []string{"watch", "watch " + name, "match watch " + match, "replay", "replay " + game} {
			seen.WriteString(look(u.dial().Start(command), ""))
		}
		for _, word := range []string{"top", "games", "matches", "replay", "watch", "whoami", "join " + match} {
			seen.WriteString(look(u.dial().Shell(), word))
		}
		contains(t, seen.String(), name)
		leak := secrets.FindString(seen.String())
		if leak != "" {
			t.Errorf("%s was shown %q", who, leak)
		}
	}
	equal(t, column(t, s.grace.run("class show cs102 --csv"), "player"), column(t, before, "player"))
	equal(t, state(), marks)
	s.seat("alovelace2") // whose code nobody has replaced
	leak := secrets.FindString(s.Log())
	if leak != "" {
		t.Errorf("the log has %q", leak)
	}
}

// look returns all that a full-screen session shows, up to the answer to a word if there is one.
func look(session *client.Session, word string) string {
	defer session.Close()
	session.Until("a screen", func() bool {
		return session.Ended() || strings.Contains(session.Screen(), "GridMatch") && !strings.Contains(session.Screen(), "One moment")
	})
	if word != "" {
		session.Send(word)
		session.WaitFor("--> " + word)
		session.Send("\r")
		session.Until("the answer", func() bool {
			return !strings.Contains(session.Screen(), "--> "+word) && !strings.Contains(session.Screen(), "One moment")
		})
	}
	return session.Screen() + session.Transcript()
}

func TestTeachersReachOnlyTheirOwnStudents(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		name := s.students["alovelace2"].player
		ada, outsider := s.seat("alovelace2"), rig.Join(t, s.Addr, rig.Key(t, "outsider")...)
		ranked, outsiders := ada.Finish(), outsider.Finish()
		ada.Do("retry " + ranked)
		private := ada.Finish()
		ada.Do("board abababab/abababab/abababab")
		ada.Move()
		s.awaitSessions(2)

		lab := s.setMatch("--title Lab")
		for _, command := range []string{
			"log " + private, "replay " + private, "review " + private, "games --player " + name, "void " + ranked,
			"games --player 00123", "games --match " + lab, "class mark cs102 00123 Lab 50", "class marks cs102 --title Lab --points 5",
			"match extend " + lab + " 5m --student 00123", "match new --class cs102 --student 00123", "class remove cs102 sosample --yes",
		} {
			s.alan.refused(command)
			s.grace.run(command)
		}
		s.grace.conn.Start("watch "+name, client.NoPty()).Expect("Game " + ada.Game)
		equal(t, column(t, s.grace.run("who --csv"), "player"), name)
		equal(t, column(t, s.alan.run("who --csv"), "player"), "")
		for _, command := range []string{
			"void " + outsiders, "player rename outsider other", "player rename alan other", "player rename " + name + " admin",
			"player rename " + name + " alan", "void --yes --player " + name, "verify", "class new cs103", "class show cs101", "class import cs101 -",
			"player ban " + name, "player unban " + name, "player code " + name, "player delete --yes " + name,
			"class teacher add cs102 outsider", "class teacher remove cs102 grace", "class delete cs101 --yes",
			"class delete cs102 --erase --yes", "void --yes '*'",
		} {
			s.grace.refused(command)
		}
		s.grace.run("whoami", "Role: teacher")
		s.boss.run("class teacher remove cs102 grace")
		s.grace.refused("log " + private)
		s.grace.refused("class show cs102")
	})
}

func TestOpenScreensLoseATeachersRights(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		practising, entered := s.seat("alovelace2"), s.seat("znunez")
		practising.Do("board abababab/abababab/abababab")
		practising.Move()
		lab := s.setMatch("")
		entered.Do("join " + lab)
		entered.Move()
		s.awaitSessions(2)
		screens := map[*client.Session]string{
			s.grace.dial().Start("watch " + s.students["alovelace2"].player): practising.Game,
			s.grace.dial().Start("watch " + s.students["znunez"].player):     entered.Game,
			s.grace.dial().Start("match watch " + lab):                       s.students["znunez"].player,
			s.grace.dial().Start("watch"):                                    practising.Game,
			s.grace.dial().Start("replay --mode practice"):                   practising.Game,
			s.grace.dial().Start("replay " + entered.Game):                   "Event 1 of",
		}
		for screen, game := range screens {
			screen.WaitFor(game)
		}

		s.boss.run("class teacher remove cs102 grace")
		for screen, game := range screens {
			screen.WaitGone(game)
		}
	})
}

func TestTeachersGainNothingOverStaff(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		s.boss.run("whoami", "Name: boss")
		namesakes := codes(t, s.grace.feed("class import cs102 -", "Student,SIS Login ID\nboss,boss\nalan,alan\n").Stdout)
		if namesakes["boss"].player == "boss" || namesakes["alan"].player == "alan" {
			t.Fatalf("an import took over players: %v", namesakes)
		}

		// Grace has seen this student's code, and links a key of her own with it.
		assistant := s.students["znunez"]
		planted, waiting := s.withKey(assistant.code), s.seat("znunez")
		s.awaitSessions(1)
		fresh := codeIn(t, s.boss.run("class teacher add cs101 "+assistant.player))
		waiting.Expect("has ended this session")
		planted.refused("class show cs101", "not a teacher")
		rig.Join(t, s.Addr).Try("login "+assistant.code+"\n", "nobody's sign-in code")
		s.withKey(fresh).run("class show cs101")

		admin := s.students["sosample"]
		s.link(admin.code, s.Admin)
		for _, staff := range []string{assistant.player, admin.player} {
			s.grace.refused("class code cs102 "+staff, "only an admin")
			s.grace.refused("player rename "+staff+" other", "also a teacher or an admin")
			s.grace.refused("games --player " + staff)
		}
		equal(t, column(t, s.grace.run("class code cs102 --all"), "id"), "alovelace2 sosample7 boss alan")
	})
}

func TestChangesAreLogged(t *testing.T) { database.Each(t, logChanges) }

func logChanges(t *testing.T, o store.Options) {
	s := newSchool(t, o)
	s.setMatch("--title Lab")
	name := s.students["alovelace2"].player
	s.seat("alovelace2")
	s.awaitSessions(1)
	for _, command := range []string{
		"announce --class cs102 Hello", "kick " + name, "player rename --lock " + name + " polite", "player unlock polite",
		"class mark cs102 Augusta Lovelace Lab 50",
		"class code cs102 Augusta Lovelace", "class code cs102 --all", "class remove cs102 alovelace2 --yes", "class delete cs102 --yes",
	} {
		s.grace.run(command)
	}
	s.boss.run("class teacher remove cs101 alan")
	contains(t, s.Log(),
		`action="class new" subject=cs102`, `action="class teacher add" subject="cs102 grace"`, `action="class teacher remove" subject="cs101 alan"`,
		`teacher=grace action="class import" subject="cs102: 4 added, 0 updated"`, `action="announce --class cs102" subject=Hello`,
		"action=kick subject="+name, `action="player rename --lock"`, `action="player unlock" subject=polite`,
		`action="class code" subject="cs102 polite"`, `action="class code" subject="cs102: 4 students"`,
		`action="class mark" subject="cs102 polite Lab"`, `action="class remove" subject="cs102 polite"`, `action="class delete" subject=cs102`)
	if secrets.MatchString(s.Log()) || strings.Contains(s.Log(), s.students["alovelace2"].code) {
		t.Errorf("the log has a real name, an id or a code:\n%s", s.Log())
	}
}
