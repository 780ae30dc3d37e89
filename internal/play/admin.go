package play

import (
	"context"
	"time"

	"example.org/gridmatch/internal/store"
)

// LogAdminAction puts what an admin did in the server's log. From the host's
// command line it gets there through the store.
func (v *Visit) LogAdminAction(action, subject string) error {
	if !v.caller.Host {
		v.log.Info("admin action", "admin", v.caller.Key, "action", action, "subject", subject)
		return nil
	}
	return v.hub.store.PostAdminAction(store.AdminAction{At: v.hub.Now(), Admin: string(v.caller.Key), Action: action, Subject: subject})
}

func (h *Hub) logAdminActions() {
	every(h.ctx, time.Second, func(ctx context.Context) {
		actions, _ := h.store.TakeAdminActions(ctx) // listen reports trouble, and they keep
		for _, a := range actions {
			h.config.Log.Info("admin action", "admin", a.Admin, "action", a.Action, "subject", a.Subject, "at", a.At.Format(time.RFC3339))
		}
	})
}
