package rules

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// LongestAnnouncement is the most characters in an announcement.
const LongestAnnouncement = 200

// A Notice is something that a teacher or an admin sends to sessions.
type Notice struct {
	// Text is an announcement, unless Kick is set.
	Text string
	// Kick ends the session. Only an admin's kick ends an admin's.
	Kick, ByAdmin bool
}

// CheckAnnouncement returns a text as one line, or what is wrong with it.
func CheckAnnouncement(typed string) (string, error) {
	text := norm.NFC.String(strings.Join(strings.Fields(typed), " "))
	length := utf8.RuneCountInString(text)
	if length == 0 {
		return "", errors.New("the announcement is empty")
	}
	if length > LongestAnnouncement {
		return "", fmt.Errorf("an announcement has at most %d characters, and that has %d", LongestAnnouncement, length)
	}
	for _, r := range text {
		if r == utf8.RuneError || !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) {
			return "", fmt.Errorf("an announcement cannot hold %s", NameCharacter(r))
		}
	}
	return text, nil
}
