package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	wallMinute = "2006-01-02 15:04"
	timeForms  = "write HH:MM, YYYY-MM-DD HH:MM, or RFC 3339 such as 2027-01-05T14:30:00Z"
)

// ParseTime reads RFC 3339, YYYY-MM-DD HH:MM or HH:MM. The last two are in the
// zone of today, and HH:MM is on its date. A time that the clocks skip or pass
// twice, at a change of summer time, is an error.
func ParseTime(text string, today time.Time) (time.Time, error) {
	// RFC 3339 allows a space for its T, and lower case. Go's layout does not.
	tidy := strings.ToUpper(strings.Join(strings.Fields(text), "T"))
	exact, err := time.Parse(time.RFC3339, tidy)
	if err == nil {
		return exact.Truncate(time.Millisecond).In(today.Location()), nil
	}
	if _, err := time.Parse(time.DateOnly, tidy); err == nil {
		return time.Time{}, fmt.Errorf("%s has no time of day: write it in quotes, such as \"%[1]s 09:00\"", tidy)
	}
	if !strings.Contains(tidy, "-") {
		tidy = today.Format(time.DateOnly) + "T" + tidy
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05"} {
		wall, err := time.Parse(layout, tidy)
		if err == nil {
			return inZone(wall.Truncate(time.Millisecond), today.Location())
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time: %s", text, timeForms)
}

// inZone returns the one moment at which a zone's clocks show wall, which is
// given in UTC. time.Date would guess where there are none, or two.
func inZone(wall time.Time, zone *time.Location) (time.Time, error) {
	var moments []time.Time
	for _, near := range []time.Time{wall.AddDate(0, 0, -1), wall, wall.AddDate(0, 0, 1)} {
		_, offset := near.In(zone).Zone()
		moment := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		_, offsetThen := moment.Zone()
		if offsetThen == offset && !slices.ContainsFunc(moments, moment.Equal) {
			moments = append(moments, moment)
		}
	}
	switch len(moments) {
	case 0:
		return time.Time{}, fmt.Errorf("%s does not exist in %s, where the clocks go forward past it: choose another time",
			wall.Format(wallMinute), zone)
	case 1:
		return moments[0], nil
	}
	return time.Time{}, fmt.Errorf("%s is ambiguous in %s, where the clocks go back and show it twice: write %s or %s",
		wall.Format(wallMinute), zone, moments[0].Format(time.RFC3339), moments[1].Format(time.RFC3339))
}

// LongestDuration is the most that ParseDuration reads.
const LongestDuration = 366 * 24 * time.Hour

var (
	durationPart  = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*([a-z]*)\s*`)
	durationUnits = map[time.Duration][]string{
		time.Second:        {"s", "sec", "secs", "second", "seconds"},
		time.Minute:        {"m", "min", "mins", "minute", "minutes"},
		time.Hour:          {"h", "hr", "hrs", "hour", "hours"},
		24 * time.Hour:     {"d", "day", "days"},
		7 * 24 * time.Hour: {"w", "week", "weeks"},
	}
)

// ParseDuration reads a length of time such as 90s, 20m, 1h30m, 7d or "2 weeks",
// from a second up to LongestDuration. A day is 24 hours.
func ParseDuration(text string) (time.Duration, error) {
	unreadable := fmt.Errorf("%.40q is not a length of time: write a number and a unit, such as 90s, 20m, 1h30m or 7d", text)
	rest := strings.ToLower(strings.Join(strings.Fields(text), " "))
	if rest == "" || len(rest) > 64 {
		return 0, unreadable
	}
	var seconds float64
	for rest != "" {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || durationUnit(part[2]) == 0 {
			return 0, unreadable
		}
		number, _ := strconv.ParseFloat(part[1], 64) // the pattern admits only numbers
		seconds += number * durationUnit(part[2]).Seconds()
		rest = rest[len(part[0]):]
	}
	if seconds < 1 || seconds > LongestDuration.Seconds() {
		return 0, fmt.Errorf("%.40q is out of range: the shortest time is 1s, and the longest is 366d", text)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), nil
}

// durationUnit returns 0 for a name that is no unit.
func durationUnit(name string) time.Duration {
	for unit, names := range durationUnits {
		if slices.Contains(names, name) {
			return unit
		}
	}
	return 0
}
