package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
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
	LobbyLifetime = time.Hour        // of a race that nobody starts
	GoneAfter     = 30 * time.Second // a race waits so long for a racer to come back
)

// What the store refuses in a match.
const (
	ErrMatchWaiting  Refusal = "the match has not opened"
	ErrMatchStarted  Refusal = "the match has already started"
	ErrMatchClosed   Refusal = "the match has closed"
	ErrMatchFull     Refusal = "the match is full"
	ErrOthersEntered Refusal = "another player has entered the match"
	ErrHasEntries    Refusal = "somebody has just entered the match, so nothing was deleted"
	ErrDuelTaken     Refusal = "that duel has its two players: type duel for one of your own"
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
	Sections  []string   // of the class; none means all
	Only      []PlayerID // if there are any, nobody else may enter
	Public    bool       // listed for everybody while its lobby is open

	Duel     bool  // a race for two, which starts by itself
	Computer Level // that plays in a duel, or zero

	Board engine.Board // only ever leaves the services inside an entrant's own game
	Size  engine.Size
	Par   int

	Created time.Time
	Opens   time.Time // zero until somebody starts it
	// Due is when time is up for those with no Extra, and Closes when it is up for
	// all. Both are zero while they depend on when it starts.
	Due, Closes time.Time
	Length      time.Duration // from its start, or zero if Due is fixed
	Extra       map[PlayerID]time.Duration
	CommonStart bool // scores are timed from Opens, and not from the start of each entry

	Rematch MatchCode // the latest race to follow this one
	Entries int

	// Viewer is whom it was read for. Screens show their time, and last as long as their right.
	Viewer Viewer
}

// Heading returns the title, or for a match without one its kind.
func (m Match) Heading() string {
	switch {
	case m.Title != "":
		return m.Title
	case m.Duel:
		return "Duel"
	}
	return map[MatchKind]string{Race: "Race", Challenge: "Challenge", Contest: "Match"}[m.Kind]
}

// Name returns the words for the match inside a sentence, such as "race 7KQ2M9".
func (m Match) Name() string {
	if m.Duel {
		return "duel " + m.Code.String()
	}
	return string(m.Kind) + " " + m.Code.String()
}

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

// Column returns the heading of the match's marks.
func (m Match) Column() string { return cmp.Or(m.Title, m.Code.String()) }

// TitleKey is the same for titles that share a column of marks.
func TitleKey(title string) string {
	return cases.Fold().String(norm.NFC.String(strings.Join(strings.Fields(title), " ")))
}
