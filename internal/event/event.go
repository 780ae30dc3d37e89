// Package event is what a visit tells its front end. An event holds facts, and
// package wording has the sentences for them.
package event

import "slices"

// An Event is one thing that has happened in a visit.
type Event interface{ event() }

// An Outbox collects the events of one turn, in the order that they are to be told.
type Outbox struct{ events []Event }

// Add puts events at the end.
func (o *Outbox) Add(events ...Event) { o.events = append(o.events, events...) }

// Lead puts an event first.
func (o *Outbox) Lead(e Event) { o.events = slices.Insert(o.events, 0, e) }

// Quietly does something that the player need not hear of.
func (o *Outbox) Quietly(do func()) {
	told := len(o.events)
	do()
	o.events = o.events[:told]
}

// Take empties the outbox.
func (o *Outbox) Take() []Event {
	events := o.events
	o.events = nil
	return events
}

// Find returns the first event of a type.
func Find[E Event](events []Event) (found E, ok bool) {
	for _, e := range events {
		if found, ok = e.(E); ok {
			break
		}
	}
	return found, ok
}

// Has reports whether there is an event of a type.
func Has[E Event](events []Event) bool {
	_, ok := Find[E](events)
	return ok
}

// Events of the visit itself.
type (
	// Refused comes first, if the action was not carried out.
	Refused struct {
		Err error
		// Unsaved says that the store is in trouble, so moves typed ahead would each wait in vain.
		Unsaved bool
	}
	// Failed is trouble with what followed an action that was carried out.
	Failed struct{ Err error }
	// Left ends the visit. Err is nil if the player chose that.
	Left struct{ Err error }
	// Announced is a message from a teacher or an admin.
	Announced struct{ Text string }
	// Watched says how many now follow the player.
	Watched struct{ By int }
)

// A Remark is an event with no facts beyond its name.
type Remark int

// The remarks.
const (
	AlreadyOnBoard Remark = iota
	AlreadyOnLadder
	AlreadyInEntry
	AtStart
	EntryAtStart
	Practising
	AbandoningCounts
	NotAbandoned
	SavedAfterAll
	HintUnranks
	LastFreeUndo
	PassWasFree
	PassCounted
	FreePassUsed
	DealtElsewhere
	DailyRehearsed
	DailyForGuest
	DailyMissed
	PerhapsCutOff
	ClosedMidGame
	LeftRace
	PasswordUnchanged
	KeyAlreadyLinked
	KeyNotLinked
	NobodysCode
	MistypedCode
)

func (Refused) event()   {}
func (Failed) event()    {}
func (Left) event()      {}
func (Announced) event() {}
func (Watched) event()   {}
func (Remark) event()    {}
