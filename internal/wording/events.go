package wording

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// A Saying is an event in words.
type Saying struct {
	Sentences []string
	// Offer is what the player might do about it, if anything.
	Offer Offer
}

// An Offer is an action as a prompt suggests it, and as a button is labelled.
type Offer struct {
	Typed  string
	Label  string
	Action action.Action
}

// Lines returns the saying for a player who has a prompt.
func (s Saying) Lines() []string {
	if s.Offer.Typed == "" {
		return s.Sentences
	}
	lines := slices.Clone(s.Sentences)
	lines[len(lines)-1] += s.Offer.Typed
	return lines
}

func say(format string, args ...any) Saying {
	return Saying{Sentences: []string{fmt.Sprintf(format, args...)}}
}

func saying(sentences ...string) Saying { return Saying{Sentences: sentences} }

func (s Saying) offer(typed, label string, a action.Action) Saying {
	s.Offer = Offer{typed, label, a}
	return s
}

const ifItIsAName = "If it is a name, give its password; if not, press Enter."

var remarks = map[event.Remark]Saying{
	event.AlreadyOnBoard:    saying("That game is on the board."),
	event.AlreadyOnLadder:   saying("This is your ladder game."),
	event.AlreadyInEntry:    saying("This is your entry."),
	event.AtStart:           saying("This game is at its start.").offer(" Type ladder to leave it.", "Back to the ladder", action.Ladder{}),
	event.EntryAtStart:      saying("This game is at its start."),
	event.Practising:        saying("A practice game does not rank.").offer(" Type ladder to leave it.", "Back to the ladder", action.Ladder{}),
	event.AbandoningCounts:  saying("An abandoned game counts towards your form as it stands."),
	event.NotAbandoned:      saying("The game goes on."),
	event.SavedAfterAll:     saying("Your last input was saved after all."),
	event.HintUnranks:       saying("A game with a hint will not rank.").offer(" Type hint again to take one anyway.", "Take one anyway", action.Hint{}),
	event.LastFreeUndo:      saying(UndoWarning),
	event.PassWasFree:       saying("That pass was free. Another before you play counts as 0 in your form."),
	event.PassCounted:       saying("That pass counts as 0 in your form."),
	event.FreePassUsed:      saying("You have had your free pass: r on this board counts as 0 in your form."),
	event.DealtElsewhere:    saying("This board was dealt to you in another connection."),
	event.DailyRehearsed:    saying("This daily was seen on this connection before you signed in, so it is practice and does not count."),
	event.DailyForGuest:     saying("It counts for this guest only, and not for a player that you log in as later."),
	event.DailyMissed:       saying("This daily's day ended before your first move, so it does not count."),
	event.PerhapsCutOff:     saying("Were you cut off? Type login and your earlier code to get that entry back."),
	event.ClosedMidGame:     saying("The match has closed, and your game ends here."),
	event.LeftRace:          saying("You have left the race. Your score stands."),
	event.PasswordUnchanged: saying("Your password is unchanged."),
	event.KeyAlreadyLinked:  saying("This key already signs in as you."),
	event.KeyNotLinked:      saying("The key was not linked."),
	event.NobodysCode:       saying("That is nobody's sign-in code.", ifItIsAName),
	event.MistypedCode:      saying("That is nobody's sign-in code, which has 12 letters and digits.", ifItIsAName),
}

// Say returns an event in words. It has none for an event that is only drawn,
// such as a board, a result, a lobby or a screen.
func Say(e event.Event) Saying {
	switch e := e.(type) {
	case event.Remark:
		return remarks[e]
	case event.Refused:
		return saying(Error(e.Err))
	case event.Failed:
		return saying(Error(e.Err))
	case event.Announced:
		return saying("Announcement: " + e.Text)

	case event.Abandoned:
		return say("Abandoned game %s, with %d of %d cleared.", e.Game.ID, e.Game.Cleared, e.Game.Squares)
	case event.Hinted:
		if e.Proven {
			return say("Hint: %s, a group of %d, is a best move.", e.At, e.Size)
		}
		return say("Hint: %s, a group of %d, is the best move found.", e.At, e.Size)
	case event.Resumed:
		return say("Resumed game %s at move %d.", e.Game, e.Move)
	case event.HeldElsewhere:
		return say("Game %s is open in another connection.", e.Game).offer(" Type resume to take it over.", "Take it over", action.Resume{Game: e.Game})
	case event.TakenOver:
		return say("Game %s was taken over by another connection.", e.Game).offer(" Type resume to take it back.", "Take it back", action.Resume{Game: e.Game})
	case event.Trying:
		return say("From move %d, that game cleared %d more. Any line that reaches the best possible is right.", e.Move, e.Cleared)

	case event.PuzzleDealt:
		return saying(append([]string{PuzzleTitle(e.Puzzle) + "."}, PuzzleAim(e.Puzzle)...)...)
	case event.DailyOpened:
		return say("%s, for %s. It can be cleared fully, and your first game counts.", DailyName(e.Daily, e.Number), e.Daily.Day)
	case event.DailyReady:
		return say("Today's %s board is ready", e.Daily.Size).offer(": type daily "+e.Daily.Size.String(), "Play it", action.Daily{Daily: e.Daily})
	case event.DailyRepeated:
		return say("Your first game on this daily cleared %d, and that is the one that counts.", e.Cleared)
	case event.DailyPast:
		return say("The daily of %s.", e.Day)
	case event.DailyEnding:
		return say("The day ends within %s, and the game counts as it stands then.", Count(int(e.Left/time.Minute)+1, "minute"))
	case event.DailyLate:
		return say("This daily's day has ended. Finish it, and it counts with the %d that you had then.", e.Cleared)

	case event.LeftLobby:
		return say("You have left the lobby of %s.", e.Match.Name())
	case event.Entered:
		if e.ToBeat.Player != 0 {
			return saying("Go! " + ToBeat(e.ToBeat))
		}
		return saying("Go! " + MatchGoal)
	case event.EntryKept:
		return saying("Your entry stays open").offer(fmt.Sprintf(": type join %s to go back to it.", e.Code), "Go back to it", action.Join{Code: e.Code})
	case event.MatchStands:
		return saying(MatchLine(e.Match.Match, e.Match.Now))
	case event.MatchOver:
		return say("%s is over. %s", MatchTitle(e.Results.Match), MatchVerdict(e.Results, e.Player)).
			offer(" Type standings to see the results.", "See the results", action.Standings{})
	case event.MatchLost:
		if e.Removed {
			return say("You are no longer in the class of %s.", e.Match.Name())
		}
		return say("An admin, a teacher or its owner has deleted %s.", e.Match.Name())
	case event.RematchOffered:
		return saying(RematchOffer(e.Code)).offer("", "Join the rematch", action.Rematch{})
	case event.Challenged:
		return saying(ChallengeNews(e.News)...)
	case event.Invited:
		return saying(Invitation(e.Match.Match, e.Match.Now)).offer("", "Join", action.Join{Code: e.Match.Code})
	case event.InvitedToMore:
		return saying("").offer(fmt.Sprintf("Type matches to see %d more.", e.Count), fmt.Sprintf("See %d more", e.Count), action.Matches{})
	}
	return sayOfAccount(e)
}

func sayOfAccount(e event.Event) Saying {
	switch e := e.(type) {
	case event.Identity:
		return saying(Who(e.Who)...)
	case event.CodeMade:
		return saying(Code(e.Code), CodeAdvice)
	case event.Named:
		return say("You are now %s.", e.Name)
	case event.Renamed:
		return say("Your name is now %s.", e.Name)
	case event.NameTaken:
		return say("Someone has just taken the name %s, so you are %s.", e.Was, e.Now).offer(" Type name to choose another.", "", nil)
	case event.SignedIn:
		return signedIn(e)
	case event.GuestsDaily:
		return say("The daily that you opened as a guest does not count for %s.", e.Name)
	case event.SignedOut:
		return say("Signed out. You are %s, a new guest.", e.Name)
	case event.PasswordSet:
		return saying("Password set.").offer(" On any machine, type: login "+e.Name, "", nil)
	case event.KeyAtStake:
		return keyAtStake(e)
	case event.KeyLinked:
		if e.Linked {
			return say("This key now signs in as %s.", e.Name)
		}
		return say("This key no longer signs in as %s.", e.Name)
	case event.Chosen:
		return say("Your %s setting is %s.", e.Setting, e.Value)
	}
	return Saying{}
}

func signedIn(e event.SignedIn) Saying {
	switch {
	case e.Already:
		return say("You are already signed in as %s.", e.Name)
	case e.Merged:
		return say("Signed in as %s. The games you played as a guest are now yours.", e.Name)
	case e.KeptBy != "":
		return say("Signed in as %s. The games you played as %s stay with that player.", e.Name, e.KeptBy)
	}
	return say("Signed in as %s.", e.Name)
}

func keyAtStake(e event.KeyAtStake) Saying {
	warning := fmt.Sprintf("Anyone with this key will be %s. Do not link it on a shared account, as in a lab.", e.Name)
	switch {
	case e.Owner.OnlyWayIn:
		return saying(warning, fmt.Sprintf("It is the only way to sign in as %s, who will be locked out.", e.Owner.Name))
	case e.Owner.ID != 0:
		return saying(warning, fmt.Sprintf("It will no longer sign in as %s.", e.Owner.Name))
	}
	return saying(warning)
}

var questions = map[event.Wanted]string{
	event.WhetherToLink: "Link this key?", event.Password: "Password",
	event.OldPassword: "Old password", event.NewPassword: "New password", event.NewPasswordAgain: "The same again",
}

// Question returns what a visit has asked.
func Question(ask event.Ask) string {
	if ask.For == event.WhetherToAbandon {
		return fmt.Sprintf("Abandon game %s at %d of %d?", ask.Game, ask.Cleared, ask.Squares)
	}
	return questions[ask.For]
}

// Farewell returns the lines that stay on the terminal.
func Farewell(f event.Farewell) (lines []string) {
	if r := f.Last; r != nil {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("Last game: cleared %d of %d. %s", r.Game.Cleared, r.Game.Squares, CheerAndRank(*r))))
		if r.Game.CountsForDaily() {
			lines = append(lines, Share(*r, ASCII)...)
		}
	}
	if f.Best.Rank > 0 {
		lines = append(lines, fmt.Sprintf("Your best on %s is %d, at rank %d.", f.Size, f.Best.Cleared, f.Best.Rank))
	}
	if g := f.Saved; g.ID != 0 {
		lines = append(lines, fmt.Sprintf("Game %s is saved: %s, cleared %d of %d.", g.ID, g.Size, g.Cleared, g.Squares))
	}
	return append(lines, wayBack(f))
}

func wayBack(f event.Farewell) string {
	name := f.Player.Name
	switch {
	case f.Newcomer:
		return "Goodbye. Come back any time."
	case f.Method == rules.OnHost:
		return fmt.Sprintf("Goodbye, %s. Run gridmatch play to come back.", name)
	case f.Method == rules.ByKey:
		return fmt.Sprintf("Goodbye, %s. Connect with the same key to come back.", name)
	case f.Player.PasswordHash != "":
		return fmt.Sprintf("Goodbye, %s. To come back, connect and type: login %[1]s", name)
	}
	return fmt.Sprintf("Goodbye, %s. To come back, connect and type login and your code.", name)
}

// Scores returns the rivals' scores in one line.
func Scores(rivals []match.Rival) string {
	scores := make([]string, len(rivals))
	for i, rival := range rivals {
		name := Isolated(rival.Name)
		if rival.Own {
			name = "you"
		}
		scores[i] = fmt.Sprintf("%s %d", name, rival.Cleared)
		if rival.Recorded {
			scores[i] += " (recorded)"
		}
	}
	return "Scores: " + strings.Join(scores, ", ") + "."
}

// ErrNoMore answers the word more, where no list was cut short.
var ErrNoMore = errors.New("no list has more to show: type games or replay for one")
