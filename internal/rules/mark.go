package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/gridmatch/internal/gamelog"
)

// A MarkSource says where a mark comes from.
type MarkSource string

// The sources.
const (
	MarkEntry   MarkSource = "entry"
	MarkSet     MarkSource = "set"
	MarkExcused MarkSource = "excused"
	MarkVoid    MarkSource = "void"
	MarkAbsent  MarkSource = "absent"
)

// A Mark is what a student has for one title.
type Mark struct {
	Source  MarkSource
	Percent float64
	Counts  bool // there is a Percent, if only 0
	// Missed marks an absent student who was set the title and can no longer sit it.
	Missed bool
}

// A SetMark is a teacher's own word on a mark.
type SetMark struct {
	Player  PlayerID
	Title   string
	Percent float64
	Excused bool
	At      time.Time
}

var percentage = regexp.MustCompile(`^\d{1,3}([.,]\d{1,2})?$`)

// ParseMark reads a percentage or the word excused. For the word auto it returns nil.
func ParseMark(typed string) (*SetMark, error) {
	text := strings.ToLower(strings.TrimSpace(typed))
	switch text {
	case "auto":
		return nil, nil
	case "excused":
		return &SetMark{Excused: true}, nil
	}
	text = strings.TrimSuffix(text, "%")
	percent, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if !percentage.MatchString(text) || percent > 100 {
		return nil, fmt.Errorf("%.20q is not a mark: give a percentage from 0 to 100 with at most two decimals, excused, or auto", typed)
	}
	return &SetMark{Percent: percent}, nil
}

// A Sitting is one of a title's matches.
type Sitting struct {
	Results
	Roll map[PlayerID]bool // who was set it
}

// Held reports whether a match has opened, and its common time is over. Some
// students may still have extra time.
func (m Match) Held(now time.Time) bool {
	return !m.Opens.IsZero() && !m.Due.IsZero() && !now.Before(m.Due)
}

// An Assessment is all that decides a class's marks for one title.
type Assessment struct {
	Title    string
	Sittings []Sitting
	Set      map[PlayerID]SetMark
	Voided   map[gamelog.ID]time.Time // when each void entry became so
}

// MarkOf returns a student's mark. It is the only place that decides one.
func (a Assessment) MarkOf(student Student) Mark {
	set, isSet := a.Set[student.Player]
	best := Mark{Source: MarkAbsent}
	var voids []time.Time
	var pardoned []time.Time // when a teacher overruled all earlier voids
	if isSet {
		pardoned = append(pardoned, set.At)
	}
	for _, s := range a.Sittings {
		entry, entered := s.EntryOf(student.Player)
		switch {
		case !entered:
		case entry.Status == EntryVoid:
			voids = append(voids, a.Voided[entry.Game])
		case entry.Moved() && s.Match.TimeUpFor(student.Player, s.Now):
			best = Mark{Source: MarkEntry, Percent: max(best.Percent, entry.Percent), Counts: true}
			if slices.Contains(s.Match.Only, student.Player) {
				pardoned = append(pardoned, s.Match.Created)
			}
		}
	}
	switch {
	case len(voids) > 0 && (len(pardoned) == 0 || latest(voids).After(latest(pardoned))):
		return Mark{Source: MarkVoid, Counts: true}
	case isSet && set.Excused:
		return Mark{Source: MarkExcused}
	case isSet:
		return Mark{Source: MarkSet, Percent: set.Percent, Counts: true}
	}
	best.Missed = !best.Counts && a.missed(student)
	return best
}

func latest(times []time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (a Assessment) missed(student Student) (missed bool) {
	for _, s := range a.Sittings {
		_, entered := s.EntryOf(student.Player)
		if !s.Match.TimeUpFor(student.Player, s.Now) && (entered || s.Match.IsFor(student)) {
			return false
		}
		missed = missed || s.Match.Held(s.Now) && (entered || s.Roll[student.Player])
	}
	return missed
}

// Involves reports whether a student has a mark, or an entry that is on its way to one.
func (a Assessment) Involves(student Student) bool {
	return a.MarkOf(student).Source != MarkAbsent || slices.ContainsFunc(a.Sittings, func(s Sitting) bool {
		entry, entered := s.EntryOf(student.Player)
		return entered && entry.Status != EntryAbsent
	})
}
