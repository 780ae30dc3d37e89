package client

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Until waits for a condition, which is tried again whenever output arrives.
// what completes the sentence "gave up waiting for".
func (s *Session) Until(what string, condition func() bool) {
	s.t.Helper()
	timeout := time.After(Patience)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		ended := s.Ended()
		switch {
		case condition():
			return
		case ended:
			s.fail(fmt.Sprintf("the session ended, with status %d, while waiting for %s", s.status, what))
		}
		select {
		case <-changed:
		case <-s.done:
		case <-timeout:
			s.fail("gave up waiting for " + what)
		}
	}
}

// WaitFor waits until text is on the screen.
func (s *Session) WaitFor(text string) {
	s.t.Helper()
	s.Until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(s.Screen(), text) })
}

// WaitGone waits until text is not on the screen.
func (s *Session) WaitGone(text string) {
	s.t.Helper()
	s.Until(fmt.Sprintf("%q to go", text), func() bool { return !strings.Contains(s.Screen(), text) })
}

// WaitMatch waits until the screen matches a regular expression, and returns the
// match and its groups.
func (s *Session) WaitMatch(pattern string) (groups []string) {
	s.t.Helper()
	re := regexp.MustCompile(pattern)
	s.Until("a match for "+pattern, func() bool {
		groups = re.FindStringSubmatch(s.Screen())
		return groups != nil
	})
	return groups
}

// Expect reads on through the transcript to the next place that has text, and
// returns what it read, text included. It suits line mode, whose prompt repeats.
func (s *Session) Expect(text string) (read string) {
	s.t.Helper()
	s.Until(fmt.Sprintf("%q", text), func() bool {
		before, _, found := strings.Cut(s.Transcript()[s.expected:], text)
		read = before + text
		return found
	})
	s.expected += len(read)
	return read
}

// Wait waits for the session to end, and returns its exit status, or -1 if it
// ended without one.
func (s *Session) Wait() int {
	s.t.Helper()
	s.Until("the session to end", s.Ended)
	return s.status
}

// Ended reports whether the session is over, and all its output has arrived.
func (s *Session) Ended() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// Raw returns every byte received, on both streams.
func (s *Session) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

// Transcript returns all the text received, without CRs or escape sequences.
func (s *Session) Transcript() string {
	return strings.ReplaceAll(ansi.Strip(s.Raw()), "\r", "")
}

func (s *Session) fail(problem string) {
	s.t.Helper()
	screen := s.Screen()
	s.t.Fatalf("%s\n---- screen ----\n%s\n----------------", problem, screen[max(0, len(screen)-8000):])
}
