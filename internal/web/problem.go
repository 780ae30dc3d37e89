package web

import (
	"net/http"
	"strings"

	"example.org/gridmatch/engine"
)

// A problem is an error with a page of its own, which says what to do next.
type problem struct {
	status        int
	title, advice string
}

func (p problem) Error() string { return p.title }

// What a guest may not see has the same page as what does not exist.
var (
	noPage = problem{http.StatusNotFound, "There is no such page", "Check the address, or start from the front page."}
	noSize = problem{http.StatusNotFound, "There is no such leaderboard", "There is one for each size of the ladder, from 6x8 to 14x16, and one for puzzles."}
	noGame = problem{http.StatusNotFound, "There is no such game to show",
		"Check the ID. Only ranked games are public, and dailies once their day has ended. " +
			"A player can save any game of their own as a page, with the command replay ID --html."}
	noPlayer = problem{http.StatusNotFound, "There is no such player", "They may have changed their name. Look for them on the leaderboards."}
	noMatch  = problem{http.StatusNotFound, "There is no such match to show",
		"Check the code, which has 6 letters and digits. A class’s match has no page: connect, and type join and its code."}
	membersOnly = problem{http.StatusNotFound, "There is no such page", "This server is for its members, who see its games and scores over SSH."}
	unavailable = problem{http.StatusServiceUnavailable, "This page could not be made",
		"The database did not answer in time. Try again in a moment, or if you chose dates, choose fewer days."}
)

func badRequest(cause error) problem {
	return problem{http.StatusBadRequest, "Something in that address is wrong", sentence(cause)}
}

func sentence(cause error) string { return capitalised(cause.Error()) + "." }

// capitalised takes text that starts with a quote or an ASCII letter.
func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

type problemView struct {
	Advice string
	Board  boardView
}

func (p problem) page() page {
	stuck := drawBoard(picture("b..../ac.d./cdbac"), marks{})
	return page{Template: "problem", Title: p.title, Body: problemView{p.advice, stuck}}
}

// picture returns a board that is only there to be looked at.
func picture(code string) engine.Board {
	board, err := engine.ParseBoard(code)
	if err != nil {
		panic(err) // the codes are part of the program
	}
	return board
}

func (s *Server) missing(*http.Request) (*Response, error) {
	if s.config.MembersOnly {
		return nil, membersOnly
	}
	return nil, noPage
}
