package class_test

import (
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

func TestAnnouncementsReachEveryServer(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, other := newSchool(t, o), rig.Start(t, o)
		ada := rig.Join(t, other.Addr)
		ada.Do("login " + s.students["alovelace2"].code)
		ada.Move()
		guest := client.Dial(t, other.Addr).Shell()
		guest.WaitFor("-->")
		watcher := s.user().conn.Start("watch "+s.students["alovelace2"].player, client.NoPty())
		watcher.Expect("Watching")
		s.awaitSessions(3)

		s.grace.refused("announce Hello", "--class")
		s.alan.refused("announce --class cs102 Hello", "not a teacher")
		s.user().refused("announce Hello", "admins only")
		s.boss.refused("announce 'Hello\x1b[2J'", "control character")
		s.boss.refused("announce "+strings.Repeat("a", 201), "at most 200")

		s.grace.run("announce --class cs102 Five minutes left", "1 session.")
		ada.Expect("Announcement: Five minutes left\n")
		s.boss.run("announce 'The lab closes at 5'", "3 sessions")
		ada.Expect("Announcement: The lab closes at 5\n")
		watcher.Expect("Announcement: The lab closes at 5\n")
		guest.WaitFor("Announcement: The lab closes at 5")
		guest.Send("und") // which takes any message away
		guest.WaitFor("--> und")
		contains(t, guest.Screen(), "The lab closes at 5")
		if strings.Contains(guest.Transcript()+watcher.Transcript(), "Five minutes") || strings.Count(ada.Transcript(), "Five minutes") != 1 {
			t.Error("a class's announcement should reach that class alone, and once")
		}
	})
}

func TestKick(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, other := newSchool(t, o), rig.Start(t, o)
		name := s.students["alovelace2"].player
		unstored := client.Dial(t, other.Addr, rig.Key(t, "visitor")...).Shell()
		unstored.WaitFor("-->")
		ada, admin := s.seat("alovelace2"), rig.Join(t, s.Addr, s.Admin...)
		admin.Do("login " + s.students["alovelace2"].code)
		ada.Move()
		s.awaitSessions(3)

		s.grace.refused("kick visitor", "no student of yours")
		s.alan.refused("kick "+name, "no student of yours")
		s.grace.run("kick " + name)
		ada.Expect("has ended this session")
		ada.Wait()
		s.boss.run("kick VISITOR", "Ended 1 session of visitor.")
		unstored.Wait()
		if len(unstored.Modes()) > 0 {
			t.Errorf("the terminal was left with %v", unstored.Modes())
		}
		admin.Try("whoami", "Role: admin")
		s.seat("alovelace2").Want("Resumed game " + ada.Game)
		s.boss.refused("kick nobody-at-all", "`who` lists")
	})
}

func TestLockedNames(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		ada := s.seat("alovelace2")
		ada.Try("name rude", "You are now rude")
		s.grace.run("player rename --lock rude polite", "until `player unlock polite`")
		ada.Read("Your name is now polite")
		ada.Read("--> ")
		ada.Try("name ruder", "locked")
		s.grace.run("player rename polite kind")
		s.seat("alovelace2").Try("name ruder", "locked")
		s.alan.refused("player unlock kind", "not one of your students")
		s.grace.run("player unlock kind", "can change their name again")
		s.grace.run("player unlock kind", "nothing changed")
		s.seat("alovelace2").Try("name free", "You are now free")
	})
}

func TestPlayerList(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		p := rig.Join(t, s.Addr, rig.Key(t, "zed")...)
		s.SetClock("2027-01-06T09:00:00Z")
		p.Move()
		s.boss.run("player ban zed")
		equal(t, s.boss.run("player list --player 'Z?d' --csv"), "player,games,last_seen,banned\nzed,1,2027-01-06T09:00:00Z,true\n")
		s.boss.run("player list", "grace", "never")
		s.grace.refused("player list", "admins only")
	})
}

func TestListsByClassTimeAndMode(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		outsider, ada, zoe := rig.Join(t, s.Addr, rig.Key(t, "outsider")...), s.seat("alovelace2"), s.seat("znunez")
		outsider.Finish()
		early := ada.Finish()
		s.SetClock("2027-01-05T14:00:00Z")
		zoe.Do("r")
		late := zoe.Finish()
		zoe.Do("board " + rig.Scoring(5))
		practice := zoe.Finish()

		for flags, want := range map[string]string{
			"":                                   practice + " " + late + " " + early,
			"--class cs102 --mode ladder":        late + " " + early,
			"--since 12:00 --mode Practice":      practice,
			"--until '2027-01-05 12:00'":         early,
			"--until 2027-01-04":                 "",
			"--until 2027-01-05 --mode practice": practice,
			"--since 2027-01-05T15:00:00+02:00":  practice + " " + late,
			"--player '*-*' --until 11:00":       early,
		} {
			equal(t, column(t, s.grace.run("games --csv "+flags), "game"), want)
		}
		equal(t, column(t, s.boss.run("games --csv --class cs102 --mode ladder"), "game"), late+" "+early)
		equal(t, column(t, s.grace.run("top 6x8 --csv --class cs102"), "rank"), "1 2")
		equal(t, column(t, s.grace.run("top 6x8 --csv --class cs102 --until 12:00"), "game"), early)
		equal(t, column(t, s.withKey(s.students["sosample"].code).run("top 6x8 --csv --class CS102 --since 12:00"), "game"), late)
		s.alan.refused("top --class cs102", "not in a class")
		s.grace.refused("games --player outsider", "not one of your students")
		s.grace.refused("games --since 14:00 --until 13:00", "later than")
		s.grace.refused("games --mode race", "ladder, practice, daily, match or puzzle")
	})
}

// BenchmarkAnnounce times an announcement from the command to the last of 1,000
// sessions, on another server.
func BenchmarkAnnounce(b *testing.B) {
	for name, kind := range database.Kinds() {
		b.Run(name, func(b *testing.B) {
			o := kind(b)
			from := rig.Start(b, o)
			to := rig.Start(b, o, func(c *sshapp.Config) { c.Gate = nil })
			var players []*rig.Player
			for range 1000 {
				players = append(players, rig.Join(b, to.Addr))
			}
			admin := client.Dial(b, from.Addr, from.Admin...)
			rig.Eventually(b, "the sessions to be listed", func() bool { return strings.Count(admin.Run("who --csv").Stdout, "\n") > len(players) })
			for b.Loop() {
				admin.Run("announce Hello")
				for _, p := range players {
					p.Expect("Announcement: Hello")
				}
			}
		})
	}
}
