package play_test

import (
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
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

func TestAWatcherWhoStopsReadingDoesNotSlowThePlayer(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		ada.Move()
		session, err := client.Dial(t, s.Addr).SSH.NewSession()
		if err == nil {
			_, err = session.StdoutPipe() // never read
		}
		if err == nil {
			err = session.Start("watch ada")
		}
		if err != nil {
			t.Fatal(err)
		}
		ada.Expect("1 watching.")
		ada.Send(strings.Repeat("u\nredo\n", 200) + "whoami\n")
		ada.Expect("Name: ada")
		session.Close()
		ada.Expect("0 watching.")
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
