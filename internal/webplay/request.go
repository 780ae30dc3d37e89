package webplay

import (
	"encoding/json"
	"errors"
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A request is what a page sends. Most are the Send of a button that it was given.
type request struct {
	Do     string `json:"do"`
	Text   string `json:"text,omitempty"`
	Number int    `json:"number,omitempty"`
	// Game and Events name the position that the page was showing.
	Game   string `json:"game,omitempty"`
	Events int    `json:"events,omitempty"`

	fault error // of the message, if it is no request
}

func parseRequest(text []byte) (r request) {
	switch {
	case len(text) > longestRequest:
		return request{fault: fmt.Errorf("that message is longer than %d bytes", longestRequest)}
	case json.Unmarshal(text, &r) != nil:
		return request{fault: errors.New(`that message is not a JSON object such as {"do":"undo"}`)}
	}
	return r
}

// plainActions take nothing from their request. Those that only the page acts on are None.
var plainActions = map[string]action.Action{
	"undo": action.Undo{}, "redo": action.Redo{}, "hint": action.Hint{}, "reset": action.Reset{},
	"ladder": action.Ladder{}, "daily": action.Daily{}, "puzzle": action.Puzzle{}, "rated": action.Puzzle{Rated: true},
	"matches": action.Matches{}, "race": action.Race{}, "public-race": action.Race{Public: true}, "challenge": action.Challenge{},
	"start": action.Start{}, "leave": action.Leave{}, "rematch": action.Rematch{}, "standings": action.Standings{},
	"yes": action.Answer{Yes: true}, "no": action.Answer{}, "new-code": action.NewCode{},
	"close": action.None{}, "code": action.None{}, "here": action.None{},
}

// action is refused on a board that has changed, so that a request can never be played twice.
func (r request) action() action.Action {
	a, err := r.meaning()
	if err != nil {
		return action.Invalid{Err: err}
	}
	game, _ := gamelog.ParseID(r.Game) // without it, the request is for no board
	return action.Meant{Action: a, For: action.Seen{Game: game, Events: r.Events}}
}

func (r request) meaning() (action.Action, error) {
	if a, plain := plainActions[r.Do]; plain || r.fault != nil {
		return a, r.fault
	}
	game, notGame := gamelog.ParseID(r.Text)
	switch r.Do {
	case "move":
		at, err := engine.ParseSquare(r.Text)
		return action.Move{At: at}, err
	case "size":
		size, err := rules.ParseLadderSize(r.Text)
		return action.Size{Size: size}, err
	case "solution":
		size, err := rules.ParseLadderSize(r.Text)
		return action.Solution{Daily: rules.Daily{Size: size}}, err
	case "duel":
		if r.Number < 0 || r.Number > int(rules.TopLevel) {
			return nil, fmt.Errorf("the computer has no level %d", r.Number)
		}
		return action.Duel{Level: rules.Level(r.Number)}, nil
	case "join":
		code, err := rules.ParseMatchCode(r.Text)
		return action.Join{Code: code}, err
	case "name":
		return action.Rename{Name: r.Text}, nil
	case "resume":
		return action.Resume{Game: game}, notGame
	case "retry":
		return action.Retry{Game: game}, notGame
	case "review":
		return action.Review{Game: game}, notGame
	case "share":
		return action.Share{Game: game}, notGame
	case "better":
		return action.Better{Game: game, Move: r.Number}, notGame
	case "try":
		return action.Try{Game: game, Move: r.Number}, notGame
	}
	return nil, fmt.Errorf("%.20q is not something that a page can do", r.Do)
}

// requestFor is the way back from the action of an offer. It is false for one that a page lacks.
func requestFor(offered action.Action) (request, bool) {
	switch a := offered.(type) {
	case action.Resume:
		return request{Do: "resume", Text: a.Game.String()}, true
	case action.Join:
		return request{Do: "join", Text: a.Code.String()}, true
	case action.Daily:
		return request{Do: "daily"}, true
	}
	for do, a := range plainActions {
		if a == offered {
			return request{Do: do}, true
		}
	}
	return request{}, false
}

// leavesScreen reports whether the player has gone on from whatever covers the board.
func (r request) leavesScreen() bool {
	switch r.Do {
	case "name", "code", "new-code", "here":
		return false
	}
	return true
}

// onlyLooks reports whether a request can safely be made again, to bring a screen back.
func (r request) onlyLooks() bool {
	switch r.Do {
	case "matches", "review", "share", "solution":
		return true
	}
	return false
}
