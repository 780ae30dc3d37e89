package rules

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/crockford"
)

// The limits of a match, and its times.
const (
	MostEntrants  = 500
	MostUnclosed  = 10 // matches of one player who is no teacher
	LongestTitle  = 80
	Countdown     = 5 * time.Second
	UsualLength   = 7 * 24 * time.Hour
	LobbyLifetime = time.Hour // of a race that nobody starts
)

// What the store refuses in a match.
const (
	ErrMatchWaiting  Refusal = "the match has not opened"
	ErrMatchStarted  Refusal = "the match has already started"
	ErrMatchClosed   Refusal = "the match has closed"
	ErrMatchFull     Refusal = "the match is full"
	ErrOthersEntered Refusal = "another player has entered the match"
	ErrTooManyOpen   Refusal = "the player has too many matches that have not closed"
)

// A MatchCode names a match. Zero names none.
type MatchCode int64

const matchCodeDigits = 6

// NewMatchCode returns a random code that a spreadsheet will not take for a
// number, as it would 12E345.
func NewMatchCode() MatchCode {
	for {
		code := MatchCode(rand.Int64N(1 << (5 * matchCodeDigits)))
		if strings.Trim(code.String(), "0123456789E") != "" {
			return code
		}
	}
}

// ParseMatchCode reads a code, ignoring case, spaces and dashes.
func ParseMatchCode(text string) (MatchCode, error) {
	n, ok := crockford.Parse(text, matchCodeDigits)
	if !ok || n == 0 {
		return 0, fmt.Errorf("%.20q is not a match's code: one has %d letters and digits, such as 7KQ2M9", text, matchCodeDigits)
	}
	return MatchCode(n), nil
}

func (c MatchCode) String() string { return crockford.Format(uint64(c), matchCodeDigits) }

// A MatchKind says how a match was made. All kinds are scored alike.
type MatchKind string

// The kinds.
const (
	Race      MatchKind = "race"      // starts from a lobby, and closes when everybody has finished
	Challenge MatchKind = "challenge" // is played beside the recorded pace of earlier entries
	Contest   MatchKind = "match"     // is made by `match new`
)

// A MatchState is where a match stands at some moment.
type MatchState string

// The states, in order.
const (
	MatchWaiting MatchState = "waiting"
	MatchOpen    MatchState = "open"
	MatchClosed  MatchState = "closed"
)

// A Match is one board, the people who may enter, and a clock. Its times are
// by the database's clock.
type Match struct {
	Code  MatchCode
	Kind  MatchKind
	Title string
	// Owner is, for a race that has not started, whoever has waited longest in
	// its lobby. It is zero if the owner has been deleted.
	Owner     PlayerID
	OwnerName string
	Class     ClassID
	Section   string
	Public    bool // listed for everybody while its lobby is open

	Board engine.Board // only ever leaves the services inside an entrant's own game
	Size  engine.Size
	Par   int

	Created time.Time
	Opens   time.Time     // zero until somebody starts it
	Closes  time.Time     // zero if that depends on when it starts
	Length  time.Duration // from its start, or zero if Closes is fixed

	Rematch MatchCode // the latest race to follow this one
	Entries int
}

// State returns where the match stands. No process has to be running for it to
// open or close.
func (m Match) State(now time.Time) MatchState {
	switch {
	case !m.Closes.IsZero() && !now.Before(m.Closes):
		return MatchClosed
	case !m.Opens.IsZero() && !now.Before(m.Opens):
		return MatchOpen
	}
	return MatchWaiting
}

// CountingDown reports whether the match opens within a countdown.
func (m Match) CountingDown(now time.Time) bool {
	return m.State(now) == MatchWaiting && !m.Opens.IsZero() && m.Opens.Sub(now) <= Countdown
}

// Heading returns the title, or for a match without one its kind.
func (m Match) Heading() string {
	if m.Title != "" {
		return m.Title
	}
	return map[MatchKind]string{Race: "Race", Challenge: "Challenge", Contest: "Match"}[m.Kind]
}

// Name returns the words for the match inside a sentence, such as "race 7KQ2M9".
func (m Match) Name() string { return string(m.Kind) + " " + m.Code.String() }

// RaceLimit returns how long a race lasts if somebody does not finish: a
// minute for every 16 squares, from 3 minutes on 6x8 to 14 on 14x16.
func RaceLimit(size engine.Size) time.Duration {
	return time.Duration(max(size.Rows*size.Cols/16, 1)) * time.Minute
}

// CheckTitle returns a title as it would be stored, or what is wrong with it.
func CheckTitle(typed string) (string, error) {
	if !utf8.ValidString(typed) {
		return "", errors.New("the title is not UTF-8 text")
	}
	title := norm.NFC.String(strings.Join(strings.Fields(typed), " "))
	length := utf8.RuneCountInString(title)
	if length > LongestTitle {
		return "", fmt.Errorf("a title has at most %d characters, and that has %d", LongestTitle, length)
	}
	for _, r := range title {
		const nonJoiner, joiner = '\u200c', '\u200d' // which Persian and emoji need
		if !unicode.IsGraphic(r) && r != nonJoiner && r != joiner {
			return "", fmt.Errorf("a title cannot hold %s", NameCharacter(r))
		}
	}
	return title, nil
}

// A Schedule is when the maker of a match wants it to run. The zero Schedule
// opens now, for UsualLength.
type Schedule struct {
	Wait          bool // until somebody starts it
	Opens, Closes time.Time
	Length        time.Duration
}

// Scheduled returns the match with its times set, or why they cannot be.
func (m Match) Scheduled(s Schedule, now time.Time) (Match, error) {
	const layout = wallMinute + " MST"
	m.Created, m.Opens, m.Closes, m.Length = now, s.Opens, s.Closes, s.Length
	for _, t := range []time.Time{s.Opens, s.Closes} {
		switch {
		case t.IsZero():
		case t.Before(now.Truncate(time.Minute)): // whoever types this very minute means now
			return m, fmt.Errorf("%s is in the past: it is now %s", t.Format(layout), now.In(t.Location()).Format(layout))
		case t.Sub(now) > LongestDuration:
			return m, fmt.Errorf("%s is more than 366 days away", t.Format(layout))
		}
	}
	if !s.Wait && m.Opens.Before(now) {
		m.Opens = now
	}
	if s.Closes.IsZero() && s.Length == 0 {
		m.Length = UsualLength
	}
	switch {
	case s.Closes.IsZero() && !s.Wait:
		m.Closes = m.Opens.Add(m.Length)
	case s.Closes.IsZero():
	case !s.Closes.After(now):
		return m, fmt.Errorf("%s is in the past: that minute has begun", s.Closes.Format(layout))
	case !s.Closes.After(m.Opens):
		return m, fmt.Errorf("the match would close at %s, and it does not open until %s", s.Closes.Format(layout), m.Opens.Format(layout))
	}
	return m, nil
}
