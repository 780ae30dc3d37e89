package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/seat"
)

// A screen is one view, its state and its keys. It cannot reach the session, and
// changes anything outside itself by a request. Neither method does I/O.
type screen interface {
	key(key tea.KeyPressMsg, d display) request
	draw(d display) page
}

// These are what else a screen may be.
type (
	// A ticker gets one tick at each time that it names, while it is on top.
	// Nothing else ticks, so a still screen costs nothing.
	ticker interface {
		alarm() time.Time
		tick() request
	}
	// A loader is asked after every message whether what it shows is out of date.
	loader interface{ load(d display) read }
	// A spectator is not idle without a key. It returns whom it follows, or 0.
	spectator interface{ watching() rules.PlayerID }
	closer    interface{ close() }
	typist    interface{ typed() *editor } // nil while it takes single keys
)

// A request is a screen's answer to input. It is nil, an action.Action, an
// event.Screen or a tab to open, an error to show, or one of these.
type request any

type (
	back    struct{}                   // leaves the screen
	quit    struct{}                   // ends the session
	say     []string                   // is shown as the message
	inPlace struct{ do action.Action } // keeps the screen open, even if the board changes
)

// A display is what a screen draws for.
type display struct {
	*look
	width, height int // never less than a page needs
	canvas        *canvas
}

// bodyRows is how many rows a page without an input line has for its body,
// beside one row of message.
func (d display) bodyRows() int { return d.height - 3 }

// A visitState is as much of the visit as a screen may read.
type visitState interface {
	Status() play.Status
	Asking() event.Ask
	Contest() (seat.Contest, bool)
}

// A source is what a screen needs to open a subscription.
type source struct {
	*app.Hub
	ctx  context.Context
	wake func() // has the screen drawn again
}

// rights are a viewer's, which a teacher can lose while a screen is open.
type rights struct {
	query.LiveViewer
	edition int
}

func (s source) followRights(viewer rules.Viewer) rights {
	return rights{LiveViewer: s.Queries.FollowViewer(s.ctx, viewer, s.wake)}
}

// changed returns the viewer, and whether they may differ from the last time.
func (r *rights) changed() (viewer rules.Viewer, changed bool) {
	before := r.edition
	viewer, r.edition = r.Latest()
	return viewer, r.edition != before
}
