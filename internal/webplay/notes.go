package webplay

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/wording"
)

// promptAdvice is the end of a refusal that says what to type, where a page has buttons.
var promptAdvice = regexp.MustCompile(`: ([\w ]+, (or |first )?)?(type|login|press Enter) .*`)

// refusal returns an error as a sentence.
func refusal(err error) string {
	text := promptAdvice.ReplaceAllString(wording.Reason(err), "")
	first, size := utf8.DecodeRuneInString(text)
	return sentence(string(unicode.ToUpper(first)) + text[size:])
}

func sentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

// noteOf is false for an event that has no words, or that the page shows in another way.
func noteOf(e event.Event) (note, bool) {
	switch e := e.(type) {
	case event.Refused:
		return noteOfError(e.Err), true
	case event.Failed:
		return noteOfError(e.Err), true
	case event.CodeMade, event.PuzzleDealt, event.Resumed, event.Abandoned, event.LeftLobby:
		return note{}, false
	case event.Remark:
		if e == event.AlreadyOnBoard || e == event.AlreadyOnLadder || e == event.AlreadyInEntry || e == event.PerhapsCutOff {
			return note{}, false
		}
	}
	saying := wording.Say(e)
	n := note{Text: sentence(strings.Join(saying.Sentences, " "))}
	if request, possible := requestFor(saying.Offer.Action); possible {
		n.Button = &button{Label: saying.Offer.Label, Send: request}
	}
	return n, n.Text != "" || n.Button != nil
}

func noteOfError(err error) note {
	if held, is := errors.AsType[game.HeldError](err); is {
		n, _ := noteOf(event.HeldElsewhere{Game: held.Game})
		return n
	}
	return note{Text: refusal(err), Error: true}
}
