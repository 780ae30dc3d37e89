package rules

import (
	"strings"
	"time"
)

// ParseSpan reads a date, which lasts all day, or a time, which is an instant.
func (c Clock) ParseSpan(text string) (start, end time.Time, err error) {
	if !strings.Contains(text, ":") {
		return c.ParseDay(text)
	}
	at, err := ParseTime(text, c.Now())
	return at, at, err
}
