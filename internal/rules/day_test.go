package rules_test

import (
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
)

func TestADayStartsOnThatDay(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Atlantic/Azores", "Europe/London", "UTC"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := rules.Day("2026-01-01"); day < "2027-01-01"; day = day.Add(1) {
			start := day.Start(zone)
			if rules.DayOf(start) != day || rules.DayOf(start.Add(-time.Millisecond)) != day.Add(-1) {
				t.Errorf("in %s, %s starts at %s", name, day, start)
			}
		}
	}
}

func TestAWeekStartsOnMonday(t *testing.T) {
	for day, want := range map[rules.Day]rules.Day{"2027-01-04": "2027-01-04", "2027-01-10": "2027-01-04", "2027-01-03": "2026-12-28"} {
		if got := day.Monday(); got != want {
			t.Errorf("the week of %s starts on %s, want %s", day, got, want)
		}
	}
}
