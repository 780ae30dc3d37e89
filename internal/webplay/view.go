package webplay

import (
	"encoding/json"
	"hash/maphash"
)

// A message is what a page is sent. static/messages.js has the same types.
type message struct {
	// Each part of the view is sent only when it changes, and is null when it goes.
	Me       json.RawMessage `json:"me,omitempty"`
	Place    json.RawMessage `json:"place,omitempty"`
	Game     json.RawMessage `json:"game,omitempty"`
	Controls json.RawMessage `json:"controls,omitempty"`
	Rivals   json.RawMessage `json:"rivals,omitempty"`
	Result   json.RawMessage `json:"result,omitempty"`
	Screen   json.RawMessage `json:"screen,omitempty"`
	Question json.RawMessage `json:"question,omitempty"`

	Answered bool    `json:"answered,omitempty"` // the page may send its next request
	Notes    []note  `json:"notes,omitempty"`
	Code     string  `json:"code,omitempty"` // to sign in with, if it was asked for
	Now      int64   `json:"now,omitempty"`  // in milliseconds, for the clocks
	End      *ending `json:"end,omitempty"`
}

// sent has a hash of each part of the view, as the page last had it.
type sent struct{ me, place, game, controls, rivals, result, screen, question uint64 }

var seed = maphash.MakeSeed()

// ifChanged returns nil for a part that the page has already.
func ifChanged(last *uint64, part any) json.RawMessage {
	text, _ := json.Marshal(part) // every part has a JSON form
	hash := maphash.Bytes(seed, text)
	if hash == *last {
		return nil
	}
	*last = hash
	return text
}

type me struct {
	Name        string `json:"name"`
	Guest       bool   `json:"guest"`
	Newcomer    bool   `json:"newcomer"`
	HasCode     bool   `json:"hasCode"`
	HasPassword bool   `json:"hasPassword"`
	Shared      bool   `json:"shared"`
}

type place struct {
	Tab     string `json:"tab"`
	Scores  string `json:"scores"`
	Back    string `json:"back"` // the query for the next socket
	Working bool   `json:"working"`
}

type button struct {
	Label string  `json:"label"`
	Send  request `json:"send"`
	Look  string  `json:"look,omitempty"`
}

func key(label, do, text string) button {
	return button{Label: label, Send: request{Do: do, Text: text}}
}

func (b button) main() button {
	b.Look = "main"
	return b
}

func (b button) onlyIf(usable bool) button {
	if !usable {
		b.Look = "off"
	}
	return b
}

type picture struct {
	Board  string           `json:"board"`
	Groups string           `json:"groups,omitempty"`
	Marks  map[string][]int `json:"marks,omitempty"`
	Via    *int             `json:"via,omitempty"`
}

// A stage is a board, and what stands around it.
type stage struct {
	Title   string   `json:"title"`
	Picture picture  `json:"picture"`
	Cleared int      `json:"cleared"`
	Squares int      `json:"squares"`
	Caption string   `json:"caption,omitempty"`
	List    []string `json:"list,omitempty"`
	Seen    *seen    `json:"seen,omitempty"`
	controls
}

// The controls of the open game are a part of their own, since few moves change them.
type controls struct {
	Buttons []button `json:"buttons,omitempty"`
	Sizes   []button `json:"sizes,omitempty"`
}

type seen struct {
	Game   string `json:"game"`
	Events int    `json:"events"`
}

type card struct {
	Kind    string   `json:"kind"`
	Eyebrow string   `json:"eyebrow,omitempty"`
	Title   string   `json:"title,omitempty"`
	Stars   *stars   `json:"stars,omitempty"`
	Clock   *clock   `json:"clock,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	Names   []string `json:"names,omitempty"`
	Rows    []row    `json:"rows,omitempty"`
	After   []string `json:"after,omitempty"`
	Pass    string   `json:"pass,omitempty"`
	QR      string   `json:"qr,omitempty"`
	Buttons []button `json:"buttons,omitempty"`
}

type stars struct {
	Won int `json:"won"`
	Of  int `json:"of"`
}

type clock struct {
	Label string `json:"label"`
	At    int64  `json:"at"`
}

type row struct {
	Label string `json:"label"`
	Rank  string `json:"rank,omitempty"`
	Note  string `json:"note,omitempty"`
	Value int    `json:"value"`
	Of    int    `json:"of"`
	Own   bool   `json:"own,omitempty"`
}

// A screen covers the open game.
type screen struct {
	Cards  []card  `json:"cards,omitempty"`
	Slides []stage `json:"slides,omitempty"`
	First  int     `json:"first,omitempty"`
}

type note struct {
	Text   string  `json:"text"`
	Error  bool    `json:"error,omitempty"`
	Button *button `json:"button,omitempty"`
}

type ending struct {
	Text string `json:"text"`
	Then string `json:"then"`
}
