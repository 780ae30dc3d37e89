package play_test

import (
	"io"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestWatchFollowsFromBoardToBoard(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		far := s.another()
		s.Deal(roomy)
		ada := s.join()
		ada.Do("name ada")
		ada.Do("fa")
		contains(t, far.run("watch"), ada.Game, "ada")
		watcher := client.Dial(t, far.Addr).Start("watch ADA", client.NoPty())
		watcher.Expect("cleared 6 of 48")
		contains(t, ada.Read("--> "), "1 watching.")
		contains(t, far.admin("who"), "watching ada")

		ada.Do("u")
		watcher.Expect("2. undo")
		ada.Finish()
		watcher.Expect("Game is finished")
		ada.Move()
		watcher.Expect("ladder, 8x10")

		ada.Do("password", "hunter-two", "hunter-two")
		ada.Do("board aaa/bcd/bbb")
		ada.Do("aa")
		lacks(t, far.run("watch"), "practice")
		contains(t, far.admin("watch"), "practice")
		ada.Exit()
		equal(t, "status", watcher.Wait(), 0)
		contains(t, watcher.Transcript(), "ada has left.")
		lacks(t, watcher.Transcript(), "practice", "hunter", ada.Code())
	})
}

func TestAWatcherWhoStopsReadingSlowsNobody(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := server{rig.Start(t, o), t, o}
	key := rig.Key(t, "ada")
	ada := s.join(key...)
	ada.Do("board " + strings.Repeat("/abababababababab", 14)[1:])
	ada.Move()
	stuck, err := client.Dial(t, s.Addr, s.Admin...).SSH.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	unread, err := stuck.StdoutPipe()
	if err == nil {
		err = stuck.Start("watch ada")
	}
	if err != nil {
		t.Fatal(err)
	}
	ada.Expect("1 watching.")

	// So many events fill what SSH lets a client leave unread.
	const sshWindow, events = 2 << 20, 3600
	game := ada.Game
	s.undoAndRedo(game, events/2)
	reader := client.Dial(t, s.Addr, s.Admin...).Start("watch ada", client.NoPty())
	reader.Expect("Watching ada")
	ada = s.join(key...)
	ada.Do("resume " + game)
	ada.Move()
	reader.Expect("cleared 28 of 224")
	if _, err := io.CopyN(io.Discard, unread, sshWindow+1); err != nil {
		t.Fatal("the watcher was never more than its window behind:", err)
	}
}

func TestAWatcherIsToldWhyTheirOwnSessionEnds(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.join(rig.Key(t, "ada")...).Move()
		bob := s.join(rig.Key(t, "bob")...)
		bob.Move()
		bob.Send("watch ada\n")
		bob.Expect("Watching ada")
		s.admin("player delete bob --yes")
		equal(t, "status", bob.Wait(), 1)
		contains(t, bob.Transcript(), "Error: this player no longer exists")
		lacks(t, bob.Transcript(), "banned")
	})
}

func TestWhoMayReadALog(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		owner, other := rig.Key(t, "ada"), rig.Key(t, "bob")
		ada := s.join(owner...)
		ranked, voided := s.score(ada, 8), s.score(ada, 16)
		s.admin("void " + voided)
		ada.Do("retry " + ranked)
		practice := ada.Finish()
		ada.Move()
		abandoned := ada.Game
		ada.Do("r")
		ada.Move()
		playing := ada.Game

		for who, as := range map[string][]client.Option{"owner": owner, "other": other, "guest": nil, "admin": s.Admin} {
			conn, p := client.Dial(t, s.Addr, as...), s.join(as...)
			for _, game := range []string{ranked, voided, practice, abandoned, playing} {
				may, ended := game == ranked || who == "owner" || who == "admin", game != playing
				for way, got := range map[string]bool{
					"log":         conn.Run("log "+game).Status == 0,
					"replay":      conn.Run("replay "+game).Status == 0,
					"cast":        conn.Run("replay --cast "+game).Status == 0,
					"the browser": strings.Contains(conn.Run("replay").Stdout+p.Do("replay"), game),
					"the prompt":  strings.Contains(p.Do("replay "+game), "Played by ada"),
				} {
					equal(t, who+" reading "+game+" by "+way, got, may)
				}
				equal(t, who+" reviewing", conn.Run("review "+game).Status == 0, may && ended && game != abandoned)
				equal(t, who+" retrying", !strings.Contains(p.Do("retry "+game), "Error"), may && ended)
				equal(t, who+" listing", strings.Contains(conn.Run("games").Stdout, game), who == "owner" || who == "admin")
			}
			for _, command := range []string{"who", "verify", "verify -", "void " + ranked, "player ban ada", "player code ada", "player delete ada --yes"} {
				if who != "admin" {
					contains(t, conn.Run(command).Stderr, "is for admins only")
				}
			}
		}
	})
}

func TestLineModeFiltersAndPagesGames(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		oldest := s.score(ada, 8)
		s.SetClock("2027-01-06T10:00:00Z")
		for range 20 {
			s.score(ada, 16)
		}
		for _, list := range []string{"games", "replay by AD* 6x8 finished"} {
			ada.Try(list, "Type more")
			lacks(t, ada.Said, oldest)
			ada.Try("more", oldest)
			ada.Try("more", "Error: no list has more")
		}
		equal(t, "games on the first day", strings.Count(ada.Do("replay 2027-01-05"), "ada"), 1)
		ada.Try("replay by bob", "no games")
		ada.Try("replay 5/1/2027", "Error: ", "YYYY-MM-DD")
	})
}
