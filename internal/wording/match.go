package wording

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.org/gridmatch/internal/rules"
)

// What stands in place of an empty table of matches, or of entries.
const (
	NoMatches = "There are no matches to show. Type race or challenge to make one."
	NoEntries = "Nobody has entered."
)

// The ways to race, as a menu offers them.
const (
	AboutDuel      = "Race whoever else is looking, or else the computer."
	AboutRace      = "Invite friends, and start together on one board."
	AboutChallenge = "Set a score now, for friends to beat when they like."
)

// Join returns the command that brings somebody straight into a match.
func (a Address) Join(code rules.MatchCode) string { return a.SSH("join", code.String()) }

// HowToJoin is what to pass on to the others.
func (a Address) HowToJoin(code rules.MatchCode) []string {
	lines := []string{"Others join with: " + a.Join(code)}
	if a.Play != "" {
		lines = append(lines, "Or in a browser: "+a.JoinLink(code))
	}
	return lines
}

// TimeLeft returns a length of time as a clock shows it, such as 2:41, 1h05m or 6d23h.
func TimeLeft(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d <= time.Hour:
		return fmt.Sprintf("%d:%02d", d/time.Minute, d/time.Second%60)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d/time.Minute%60)
	}
	return fmt.Sprintf("%dd%02dh", d/day, d/time.Hour%24)
}

// Length returns a length of time in words, such as "3 minutes" or "7 days".
func Length(d time.Duration) string {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}} {
		if d%unit.size == 0 && d > 0 || d >= 2*unit.size+unit.size/2 {
			return Count(int(d.Round(unit.size)/unit.size), unit.name)
		}
	}
	return Count(int(d.Round(time.Second)/time.Second), "second")
}

func moment(t time.Time) string { return t.Format(time.DateOnly + " 15:04 MST") }

// MatchTitle names a match at the head of a sentence or a screen, such as
// "Race 7KQ2M9" or "Lab 3 (7KQ2M9)".
func MatchTitle(m rules.Match) string {
	if m.Title == "" {
		return m.Heading() + " " + m.Code.String()
	}
	return fmt.Sprintf("%s (%s)", Isolated(m.Title), m.Code)
}

// MatchTimes says when a match opens and when its viewer's time is up, as the end of a sentence.
func MatchTimes(m rules.Match, now time.Time) string {
	switch {
	case m.State(now) == rules.MatchClosed && m.Opens.IsZero():
		return "closed without being started"
	case m.State(now) == rules.MatchClosed:
		return "closed at " + moment(m.Closes)
	case m.TimeUp(now):
		return "ended at " + moment(m.Ends()) + ", except for those with extra time"
	case m.State(now) == rules.MatchOpen:
		return "is open until " + moment(m.Ends())
	case m.Seeking(now):
		return "is looking for an opponent"
	case m.CountingDown(now):
		return fmt.Sprintf("starts in %s", Count(int((m.Opens.Sub(now)+time.Second-1)/time.Second), "second"))
	case !m.Opens.IsZero():
		return fmt.Sprintf("opens at %s, for %s", moment(m.Opens), Length(m.Lasts()))
	case m.Length > 0:
		return "is waiting to be started, and then lasts " + Length(m.Lasts())
	}
	return "is waiting to be started, and closes at " + moment(m.Ends())
}

// MatchLine is one sentence about a match and its clock.
func MatchLine(m rules.Match, now time.Time) string {
	return fmt.Sprintf("%s, on %s, %s.", MatchTitle(m), m.Size, MatchTimes(m, now))
}

// MatchGoal is what every entrant needs to know.
const MatchGoal = "The most squares cleared wins, and then the fastest. Undo is free."

// Awaited tells somebody in a lobby what they are waiting for.
func Awaited(r rules.Results, player rules.PlayerID) string {
	m := r.Match
	switch {
	case m.Seeking(r.Now):
		return "Looking for a person to play. If nobody comes, the computer will."
	case m.Computer != 0:
		return fmt.Sprintf("You play the %s.", m.Computer.Name())
	case m.Duel && m.Opens.IsZero():
		return "It starts when your opponent types rematch too."
	case !m.Opens.IsZero():
		return "Your board will appear when it opens."
	case m.Owner == player && m.Kind == rules.Race:
		return "Type start when everybody is here."
	case m.Owner == player:
		return "Type start to open it."
	case m.Class != 0 || m.Owner == 0:
		return "Your board will appear when it is started."
	}
	return fmt.Sprintf("Waiting for %s to start it.", Isolated(m.OwnerName))
}

// Names lists a few people, and counts the rest.
func Names(names []string, most int) string {
	shown := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, Isolated(name))
	}
	if len(names) > most {
		shown = append(shown, strconv.Itoa(len(names)-most)+" more")
	}
	if len(shown) < 2 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:len(shown)-1], ", ") + " and " + shown[len(shown)-1]
}

// Invitation tells a student of one of their class's matches.
func Invitation(m rules.Match, now time.Time) string {
	return fmt.Sprintf("%s %s: type join %s", MatchTitle(m), MatchTimes(m, now), m.Code)
}

// mostNews is how many entries in their challenges a player is told of by name.
const mostNews = 3

// ChallengeNews tells a player who has beaten or lost to their challenges.
func ChallengeNews(news []rules.ChallengeNews) (sentences []string) {
	beaten := 0
	for i, n := range news {
		verb := "tied with"
		switch order := n.Score.Compare(n.Own); {
		case order < 0:
			verb = "beat"
			if i >= mostNews {
				beaten++
			}
		case order > 0:
			verb = "lost to"
		}
		if i < mostNews {
			sentences = append(sentences, fmt.Sprintf("%s %s your challenge %s: %s.", Isolated(n.Name), verb, n.Code, against(n.Score, n.Own)))
		}
	}
	switch {
	case len(news) > mostNews:
		return append(sentences, fmt.Sprintf("%d more played, and %d beat you. Type matches to see them.", len(news)-mostNews, beaten))
	case len(news) > 0:
		return append(sentences, fmt.Sprintf("Type join %s to see the standings.", news[len(news)-1].Code))
	}
	return nil
}

// against compares two scores, with their times if those decide it.
func against(a, b rules.Score) string {
	if a.Cleared == b.Cleared {
		return fmt.Sprintf("%d each, in %s against %s", a.Cleared, Elapsed(a.Took), Elapsed(b.Took))
	}
	return fmt.Sprintf("%d squares to %d", a.Cleared, b.Cleared)
}

// Matches is a table of matches as they stand at one moment.
func Matches(matches []rules.Match, now time.Time) Table {
	t := Table{Columns: []Column{
		{Title: "Code"}, {Title: "Match", Kind: Name}, {Title: "Owner", Kind: Name, Spare: 2}, {Title: "Size", Spare: 3},
		{Title: "Entries", Kind: Number, Spare: 1}, {Title: "State"},
	}}
	for _, m := range matches {
		t.Rows = append(t.Rows, []string{m.Code.String(), m.Heading(), m.OwnerName, m.Size.String(), strconv.Itoa(m.Entries), briefState(m, now)})
	}
	return t
}

func briefState(m rules.Match, now time.Time) string {
	switch state := m.State(now); {
	case state == rules.MatchClosed:
		return "closed " + m.Closes.Format(time.DateOnly)
	case m.TimeUp(now):
		return "open, for extra time only"
	case state == rules.MatchOpen:
		return "open, " + Length(m.Ends().Sub(now)) + " left"
	case m.Opens.IsZero() || m.Seeking(now):
		return "waiting"
	}
	return "waiting, opens in " + Length(m.Opens.Sub(now))
}
