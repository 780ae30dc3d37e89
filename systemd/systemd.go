// Package systemd is the server's side of running as a systemd service: socket
// activation, readiness, the watchdog and the journal. Elsewhere it does nothing.
//
// The unit files are in this folder too.
package systemd

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/coreos/go-systemd/v22/activation"
	"github.com/coreos/go-systemd/v22/daemon"

	"example.org/gridmatch/internal/fault"
)

// Listeners returns the sockets that systemd passed to this process, if any.
// Only the first call gets them. Closing one leaves systemd's copy listening, so
// connections wait for the next server.
func Listeners() ([]net.Listener, error) {
	var listeners []net.Listener
	for _, file := range activation.Files(true) {
		listener, err := net.FileListener(file)
		_ = file.Close() // the listener has a descriptor of its own
		if err != nil {
			for _, listener := range listeners {
				_ = listener.Close()
			}
			return nil, fault.Hint(fmt.Errorf("cannot listen on the socket from systemd: %w", err),
				"the socket unit needs ListenStream= and Accept=no")
		}
		listeners = append(listeners, listener)
	}
	return listeners, nil
}

// Ready tells systemd that the server is taking connections.
func Ready() error { return notify(daemon.SdNotifyReady) }

// Stopping tells systemd that the server has begun to shut down.
func Stopping() error { return notify(daemon.SdNotifyStopping) }

func notify(state string) error {
	if _, err := daemon.SdNotify(false, state); err != nil {
		return fmt.Errorf("notifying systemd: %w", err)
	}
	return nil
}

// checksPerTimeout is enough that one slow or failed check restarts nothing.
const checksPerTimeout = 4

// Watchdog runs check regularly and tells systemd each time that it passes, so
// that a server which hangs or stays unwell for WatchdogSec is restarted. Each
// failure goes to warn. Watchdog returns when ctx ends, or at once if the
// service has no watchdog.
func Watchdog(ctx context.Context, check func(context.Context) error, warn func(error)) {
	timeout, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		warn(err)
	}
	if timeout == 0 {
		return
	}
	period := timeout / checksPerTimeout
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := feed(ctx, period, check); err != nil && ctx.Err() == nil {
			warn(err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

func feed(ctx context.Context, limit time.Duration, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := check(ctx); err != nil {
		return fmt.Errorf("health check: %w", err)
	}
	return notify(daemon.SdNotifyWatchdog)
}
