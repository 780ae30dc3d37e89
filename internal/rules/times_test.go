package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"example.org/gridmatch/internal/rules"
)

func noonIn(t testing.TB, zone string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	return time.Date(2027, 1, 5, 12, 0, 0, 0, location)
}

func TestATimeIsReadInEachOfItsForms(t *testing.T) {
	t.Parallel()
	today := noonIn(t, "America/New_York")
	for text, want := range map[string]string{
		"14:30":                     "2027-01-05T19:30:00Z",
		"9:05":                      "2027-01-05T14:05:00Z",
		" 23:59:30 ":                "2027-01-06T04:59:30Z",
		"2027-07-01 09:00":          "2027-07-01T13:00:00Z",
		"2027-07-01\u00a0 09:00":    "2027-07-01T13:00:00Z",
		"2027-07-01T09:00":          "2027-07-01T13:00:00Z",
		"2027-07-01t09:00:00z":      "2027-07-01T09:00:00Z",
		"2027-07-01 09:00:00+02:00": "2027-07-01T07:00:00Z",
		"2027-03-14 03:00":          "2027-03-14T07:00:00Z",
		"2027-11-07 02:00":          "2027-11-07T07:00:00Z",
		"2027-11-07T01:30:00-05:00": "2027-11-07T06:30:00Z",
	} {
		got, err := rules.ParseTime(text, today)
		if err != nil || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q: got %v, %v, want %s", text, got.UTC(), err, want)
		}
	}
}

func TestABadTimeIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ zone, text, want string }{
		{"America/New_York", "2027-03-14 02:30", "does not exist in America/New_York"},
		{"America/New_York", "2027-11-07 01:30", "write 2027-11-07T01:30:00-04:00 or 2027-11-07T01:30:00-05:00"},
		{"Europe/London", "2027-10-31 01:00", "is ambiguous"},
		{"Australia/Lord_Howe", "2027-04-04 01:45", "is ambiguous"},
		{"Pacific/Apia", "2011-12-30 12:00", "does not exist"},
		{"UTC", "2027-01-05", "has no time of day"},
		{"UTC", "01/02/2027 10:00", "is not a time"},
		{"UTC", "2027-02-30 10:00", "is not a time"},
		{"UTC", "2:30 pm", "is not a time"},
		{"UTC", "25:00", "is not a time"},
		{"UTC", "", "is not a time"},
	} {
		_, err := rules.ParseTime(c.text, noonIn(t, c.zone))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q in %s: got %v, want %q", c.text, c.zone, err, c.want)
		}
	}
}

func TestDurations(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"90s": "1m30s", "20m": "20m0s", "1H30M": "1h30m0s", "1.5h": "1h30m0s", "7d": "168h0m0s", " 2 weeks 1 day ": "360h0m0s",
		"20": "a number and a unit", "1h30": "a number and a unit", "-5m": "a number and a unit", "1 month": "a number and a unit",
		"": "a number and a unit", "0m": "out of range", "367d": "out of range", "99999999999999999999999w": "out of range",
	} {
		got, err := rules.ParseDuration(text)
		if err == nil && got.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{"14:30", "2027-10-31 01:30", "2027-03-28 02:00", "2027-01-05T14:30:00.123456+05:45"} {
		f.Add(seed)
	}
	today := noonIn(f, "Europe/London")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := rules.ParseTime(text, today)
		if err != nil || got.UTC().Year() < 1 || got.UTC().Year() > 9999 {
			return
		}
		again, err := rules.ParseTime(got.UTC().Format(time.RFC3339Nano), today)
		if err != nil || !again.Equal(got) {
			t.Errorf("%q is %v, which reads back as %v, %v", text, got, again, err)
		}
	})
}

func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"20m", "1h30m", "2 weeks", "0.5d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := rules.ParseDuration(text)
		if err != nil {
			return
		}
		again, err := rules.ParseDuration(got.String())
		if err != nil || again != got || got < time.Second || got > rules.LongestDuration {
			t.Errorf("%q is %v, which reads back as %v, %v", text, got, again, err)
		}
	})
}
