package account

import (
	"context"
	"time"

	"example.org/gridmatch/internal/store"
)

// Audited logs what an admin or a teacher is about to do, and then does it. In that order,
// no action can take effect and be missing from the log.
func (m Moderator) Audited(action, subject string, do func() error) error {
	if err := m.Log(action, subject); err != nil {
		return err
	}
	err := do()
	if err != nil {
		_ = m.Log(action+" failed", subject) // the caller hears of the failure itself
	}
	return err
}

// Log puts an action in the server's log. From the host's command line it gets
// there through the store.
func (m Moderator) Log(action, subject string) error {
	c := m.caller
	if !m.viewer.Admin {
		c.Log.Info("admin action", "admin", c.Key, "teacher", m.name, "action", action, "subject", subject)
		return nil
	}
	if !c.Host {
		c.Log.Info("admin action", "admin", c.Key, "action", action, "subject", subject)
		return nil
	}
	return m.accounts.store.PostAdminAction(store.AdminAction{At: m.accounts.clock.Now(), Admin: string(c.Key), Action: action, Subject: subject})
}

// LogHostActions copies to a server's log what admins have done on the host.
func (a *Accounts) LogHostActions(ctx context.Context) {
	// The poller reports any trouble, and the actions keep until it has passed.
	_ = a.store.LogAdminActions(ctx, func(action store.AdminAction) {
		a.log.Info("admin action", "admin", action.Admin, "action", action.Action, "subject", action.Subject, "at", action.At.Format(time.RFC3339))
	})
}
