// Package presence joins a visit to the other connections, on every server. It
// shows the visit to them, and hears when one of them changes something that
// concerns it.
package presence

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// errKicked is why a session ends after `kick`.
var errKicked = errors.New("a teacher or an admin has ended this session")

// A Presence is one visit as others see it. Its methods are for the visit's own
// goroutine, other than those that say otherwise.
type Presence struct {
	hub     *app.Hub
	session *account.Session

	now       rules.Presence
	announced rules.Presence
	seen      rules.PlayerID // whom the store knows to have been here

	ctx    context.Context
	end    context.CancelCauseFunc
	forget []func()
	wake   chan struct{}
	onWake atomic.Pointer[func()]

	// The poller's goroutine shares these.
	nudged atomic.Bool
	stored atomic.Int64 // the ID of the visit's player, or 0 if that is not stored
	admin  atomic.Bool

	// Inbox holds the visit's announcements.
	Inbox Inbox
}

// New shows a session in `who`, until Close.
func New(ctx context.Context, hub *app.Hub, session *account.Session) *Presence {
	id := rules.NewVisitID()
	p := &Presence{hub: hub, session: session, now: rules.Presence{ID: id, Since: hub.Clock.Now()}, wake: make(chan struct{}, 1)}
	p.ctx, p.end = context.WithCancelCause(ctx)
	p.admin.Store(session.Self().Admin)
	p.forget = []func(){
		hub.Poller.OnNudge(id, func(ctx context.Context) { p.onNudge(ctx, id) }),
		hub.OnNotice(id, p.onNotice),
	}
	p.Announce()
	return p
}

// Close leaves the context to end with its parent, since the session may have more to say.
func (p *Presence) Close() {
	for _, forget := range p.forget {
		forget()
	}
	p.hub.Node.Leave(p.now.ID)
}

// Context ends with its parent, and also when the player is banned, deleted or
// kicked. The cause is fit to show.
func (p *Presence) Context() context.Context { return p.ctx }

// Current returns the visit as the store should have it.
func (p *Presence) Current() rules.Presence {
	player := p.session.Player()
	p.now.Player, p.now.Name, p.now.Method = player.ID, player.Name, p.session.Method()
	if p.session.Stored() {
		p.stored.Store(int64(player.ID))
	}
	p.admin.Store(p.session.Self().Admin)
	return p.now
}

// Announce tells the other connections of any change, without waiting for the disk.
func (p *Presence) Announce() {
	now := p.Current()
	if p.session.Stored() && p.seen != now.Player {
		p.seen = now.Player
		p.hub.Store.Seen(now.Player, p.hub.Clock.Now())
	}
	if now != p.announced {
		p.announced = now
		p.hub.Node.Announce(now)
	}
}

// Holds notes a game that the store has just recorded as open in this visit.
func (p *Presence) Holds(game gamelog.ID) {
	p.now.Game = game
	p.announced = p.Current()
}

// LetGo notes that the visit's game is no longer the one that it held.
func (p *Presence) LetGo() { p.now.Game = 0 }

// SetWatching tells a player, and `who`, that this visit follows them. 0 stops that.
func (p *Presence) SetWatching(player rules.PlayerID) {
	p.now.Watching = player
	p.Announce()
}

// ChangePlayer makes a login or a logout. A guest who is merged away is
// deleted, and that must not end the visit.
func (p *Presence) ChangePlayer(change func() error) error {
	p.stored.Store(0)
	if err := change(); err != nil {
		p.Recheck()
		return err
	}
	p.LetGo()
	p.Announce()
	return nil
}

// Recheck has the visit nudged again as soon as the store is working.
func (p *Presence) Recheck() { p.hub.Node.Recheck(p.now.ID) }

// Nudged reports whether another connection has changed something since the last call.
func (p *Presence) Nudged() bool { return p.nudged.Swap(false) }

// Wake signals that there may be news.
func (p *Presence) Wake() <-chan struct{} { return p.wake }

// WakeUp signals Wake. It never blocks, and any goroutine may call it.
func (p *Presence) WakeUp() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
	if tell := p.onWake.Load(); tell != nil {
		(*tell)()
	}
}

// OnWake is for a front end that keeps no goroutine to wait on Wake. tell must not block.
func (p *Presence) OnWake(tell func()) {
	p.onWake.Store(&tell)
	tell() // for news that has come already
}

// onNudge ends a banned player's visit from the poller's goroutine, since the
// visit's own may be stuck writing to a client that has stopped reading.
func (p *Presence) onNudge(ctx context.Context, visit rules.VisitID) {
	reason, err := p.dismissal(ctx)
	if err != nil {
		p.hub.Node.Recheck(visit)
	}
	if reason != nil {
		p.dismiss(reason)
		return
	}
	p.nudged.Store(true)
	p.WakeUp()
}

func (p *Presence) onNotice(notice rules.Notice) {
	switch {
	case !notice.Kick:
		p.Inbox.add(event.Announced{Text: notice.Text})
		p.WakeUp()
	case notice.ByAdmin || !p.admin.Load():
		// A sign-out comes with a kick, and the poller may read either first.
		reason, _ := p.dismissal(p.ctx) // the visit ends even if the store cannot say
		p.dismiss(cmp.Or(reason, errKicked))
	}
}

// dismissal is the session's Dismissal, for the player that the visit has now.
func (p *Presence) dismissal(ctx context.Context) (reason, err error) {
	player := p.stored.Load()
	if player == 0 {
		return nil, nil
	}
	reason, err = p.session.Dismissal(ctx, rules.PlayerID(player), p.admin.Load())
	if p.stored.Load() != player {
		return nil, err
	}
	return reason, err
}

func (p *Presence) dismiss(reason error) {
	p.session.Log().Info("ended a session", "reason", reason)
	p.end(reason)
}
