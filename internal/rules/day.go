package rules

import (
	"fmt"
	"strings"
	"time"
)

// A Day is a date in the server's time zone, as YYYY-MM-DD, so that days sort
// as text.
type Day string

// DayOf returns the date of t in t's own time zone.
func DayOf(t time.Time) Day { return Day(t.Format(time.DateOnly)) }

// ParseDay reads YYYY-MM-DD, "today" or "yesterday". It takes no other form,
// since 01/02 is a different day in different countries.
func ParseDay(text string, today Day) (Day, error) {
	switch strings.ToLower(text) {
	case "today":
		return today, nil
	case "yesterday":
		return today.Add(-1), nil
	}
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return "", fmt.Errorf("%.20q is not a date: write YYYY-MM-DD, such as %s", text, today)
	}
	return DayOf(date), nil
}

// inUTC is for arithmetic, which no change of the clocks can then upset.
func (d Day) inUTC() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d)) // days are only made by DayOf
	return t
}

// Add returns the day that is so many days later.
func (d Day) Add(days int) Day { return DayOf(d.inUTC().AddDate(0, 0, days)) }

// Monday returns the first day of d's week.
func (d Day) Monday() Day { return d.Add(-(int(d.inUTC().Weekday()) + 6) % 7) }

// Start returns the first moment of the day in a time zone. That is not always
// midnight, which summer time skips in some places.
func (d Day) Start(zone *time.Location) time.Time {
	year, month, day := d.inUTC().Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if DayOf(start) < d {
		_, clocksChange := start.ZoneBounds()
		return clocksChange
	}
	return start
}

// A Clock tells the time in the server's zone.
type Clock struct {
	Source func() time.Time
	Zone   *time.Location
}

// Now returns the time, in the whole milliseconds that are stored.
func (c Clock) Now() time.Time { return c.Source().Truncate(time.Millisecond).In(c.Zone) }

// Today returns the date.
func (c Clock) Today() Day { return DayOf(c.Now()) }

// ParseDay returns the start of the day that a text names, and of the next.
func (c Clock) ParseDay(text string) (start, end time.Time, err error) {
	day, err := ParseDay(text, c.Today())
	if err != nil {
		return start, end, err
	}
	return day.Start(c.Zone), day.Add(1).Start(c.Zone), nil
}
