package play

import (
	"fmt"
	"time"
)

// ParseDate returns the start of a day in the server's time zone. It takes one
// form only, since 01/02 is a different day in different countries.
func (h *Hub) ParseDate(text string) (time.Time, error) {
	day, err := time.ParseInLocation(time.DateOnly, text, h.zone)
	if err != nil {
		return day, fmt.Errorf("%.20q is not a date: write YYYY-MM-DD, such as %s", text, h.today())
	}
	return day, nil
}

// ParseDay returns the start of a day and of the next.
func (h *Hub) ParseDay(text string) (since, until time.Time, err error) {
	since, err = h.ParseDate(text)
	return since, since.AddDate(0, 0, 1), err
}
