package play

import (
	"context"
	"sync/atomic"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A link joins a visit to the other connections, on every server. It shows the
// visit to them, and hears when one of them changes something that concerns it.
type link struct {
	hub     *app.Hub
	session *account.Session

	presence  rules.Presence
	announced rules.Presence
	seen      rules.PlayerID // whom the store knows to have been here

	ctx    context.Context
	end    context.CancelCauseFunc
	forget func()
	deafen func()
	wake   chan struct{}

	// The poller's goroutine shares these.
	nudged atomic.Bool
	stored atomic.Int64 // the ID of the visit's player, or 0 if that is not stored
	admin  atomic.Bool
	inbox  inbox
}

func newLink(h *app.Hub, ctx context.Context, session *account.Session) *link {
	l := &link{hub: h, session: session, wake: make(chan struct{}, 1)}
	l.presence = rules.Presence{ID: rules.NewVisitID(), Since: h.Clock.Now()}
	l.ctx, l.end = context.WithCancelCause(ctx)
	id := l.presence.ID
	l.forget = h.Poller.OnNudge(id, func(ctx context.Context) { l.onNudge(ctx, id) })
	l.admin.Store(session.Self().Admin)
	l.deafen = h.OnNotice(id, l.onNotice)
	return l
}

// current returns the visit as the store should have it.
func (l *link) current() rules.Presence {
	player := l.session.Player()
	l.presence.Player, l.presence.Name, l.presence.Method = player.ID, player.Name, l.session.Method()
	if l.session.Stored() {
		l.stored.Store(int64(player.ID))
	}
	l.admin.Store(l.session.Self().Admin)
	return l.presence
}

// announce tells the other connections of any change, without waiting for the disk.
func (l *link) announce() {
	now := l.current()
	if l.session.Stored() && l.seen != now.Player {
		l.seen = now.Player
		l.hub.Store.Seen(now.Player, l.hub.Clock.Now())
	}
	if now != l.announced {
		l.announced = now
		l.hub.Node.Announce(now)
	}
}

// holds notes a game that the store has just recorded as open in this visit.
func (l *link) holds(game gamelog.ID) {
	l.presence.Game = game
	l.announced = l.current()
}

// changingPlayer comes before a login or logout. A guest who is merged away is
// deleted, and that must not end the visit.
func (l *link) changingPlayer() { l.stored.Store(0) }

// recheck has the visit nudged again as soon as the store is working.
func (l *link) recheck() { l.hub.Node.Recheck(l.presence.ID) }

// onNudge ends a banned player's visit from the poller's goroutine, since the
// visit's own may be stuck writing to a client that has stopped reading.
func (l *link) onNudge(ctx context.Context, visit rules.VisitID) {
	player := l.stored.Load()
	if player != 0 {
		reason, err := l.hub.Accounts.Dismissal(ctx, rules.PlayerID(player), l.admin.Load())
		if err != nil {
			l.hub.Node.Recheck(visit)
		}
		if reason != nil && l.stored.Load() == player {
			l.session.Log().Info("ended a session", "reason", reason)
			l.end(reason)
			return
		}
	}
	l.nudged.Store(true)
	l.wakeUp()
}

func (l *link) wakeUp() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// close leaves ctx to end with its parent, since the session may have more to say.
func (l *link) close() {
	l.forget()
	l.deafen()
	l.hub.Node.Leave(l.presence.ID)
}
