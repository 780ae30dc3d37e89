package term

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// An AlarmModel is a model that has one timer. It could use tea.Tick instead, but
// that wakes four goroutines for each frame of an animation.
type AlarmModel interface {
	tea.Model
	// Alarm returns when the model wants an AlarmMsg, or the zero time for never.
	// It is asked after each Update.
	Alarm() time.Time
}

// An AlarmMsg says that the time which the model asked for has come.
type AlarmMsg struct{}

// A NewsModel is a model that hears from elsewhere. It could wait in a command
// instead, but that keeps a goroutine or two for each session.
type NewsModel interface {
	tea.Model
	// OnNews is given, once, the function to call for a NewsMsg. That never blocks,
	// and is safe on any goroutine. Several calls may make one message.
	OnNews(tell func())
}

// A NewsMsg says that the model has news.
type NewsMsg struct{}

// An alarm is the timer of one running program. The worker that has the model owns it.
type alarm struct {
	ring  func()
	timer *time.Timer
	at    time.Time // what the model last asked for
	armed bool
}

// follow sets the timer to the time that a model now wants.
func (a *alarm) follow(model tea.Model) {
	timed, hasAlarm := model.(AlarmModel)
	if !hasAlarm || timed.Alarm().Equal(a.at) {
		return
	}
	a.at = timed.Alarm()
	a.armed = !a.at.IsZero()
	switch {
	case !a.armed:
		a.stop()
	case a.timer == nil:
		a.timer = time.AfterFunc(time.Until(a.at), a.ring)
	default:
		a.timer.Reset(time.Until(a.at))
	}
}

// due reports, once, that the time which the model wants has come.
func (a *alarm) due() bool {
	if !a.armed || time.Now().Before(a.at) {
		return false
	}
	a.armed = false
	return true
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
}
