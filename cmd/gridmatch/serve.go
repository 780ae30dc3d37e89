package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/metrics"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/sshapp"
	"example.org/gridmatch/systemd"
)

// The process ends within 5 seconds of a signal: first the sessions, then the store.
const (
	shutdownPatience = 2500 * time.Millisecond
	exitPatience     = 4500 * time.Millisecond
)

func (h *host) runServer(ctx context.Context, f serveFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	setHeapGrowth()
	logger := f.logger()
	slog.SetDefault(logger) // where wish reports a panic
	gate := admit.New(int(f.maxSessions), int(f.maxPerAddress))
	go returnMemory(ctx, gate.Memory)
	listeners, err := sshListeners(f.listen)
	if err != nil {
		return err
	}
	figures := metrics.New(refusalCauses()...)
	h.options.Create, h.options.Patience, h.options.Committed = true, 0, figures.Committed
	h.options.StartAnew = f.newDatabase
	h.options.Warn = func(err error) { logger.Warn("the store", "err", err) }
	pages, err := listenWeb(f)
	if err != nil {
		return err
	}
	site, _ := f.site() // check has passed
	address := f.address(listeners[0].Addr())
	address.Play = pages.playURL()
	hub, err := h.serverHub(ctx, f, app.Config{
		Log: logger, Moved: figures.Moved, Address: address, WebURL: site.String(), MembersOnly: f.membersOnly,
	})
	if err != nil {
		return err
	}
	config, err := h.sshConfig(ctx, f, logger)
	if err != nil {
		return err
	}
	config.Gate = gate
	config.Refused = func(cause sshapp.Refusal) { figures.Refused(string(cause)) }
	config.Handle = func(ctx context.Context, s sshapp.Session) int {
		caller := account.Caller{Login: s.User, Key: rules.Fingerprint(s.Key), Admin: s.Admin, Log: s.Log, Newcomers: s.Newcomers, Memory: s.Memory}
		return command.Remote(ctx, hub, s.Console, caller, s.Args)
	}
	server, err := sshapp.New(config)
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if f.metricsListen != "" {
		web := figures.Server(metrics.Probes{Sessions: gate.Sessions, SolverQueue: hub.SolverQueue, Health: h.store.Health})
		if err := serveMetrics(web, f.metricsListen, logger); err != nil {
			return err
		}
		defer web.Close()
	}
	pagesLine := ""
	if pages.listener != nil {
		defer pages.serve(ctx, hub, config)()
		pagesLine = "Web pages: " + pages.front.String() + "/\n"
	}
	if f.webPlay {
		pagesLine += "Play in a browser: " + address.Play + "\n"
	}
	for _, listener := range listeners {
		logger.Info("listening", "address", listener.Addr())
		go func() { fail(server.Serve(listener)) }()
	}
	fmt.Printf("GridMatch is ready. To play:\n\n    %s\n\nHost key: %s\n%s",
		sshCommand(listeners[0].Addr()), ssh.FingerprintSHA256(config.HostKeys().Current.PublicKey()), pagesLine)
	return h.supervise(ctx, server, logger)
}

func (h *host) serverHub(ctx context.Context, f serveFlags, config app.Config) (*app.Hub, error) {
	s, err := h.openStore(ctx)
	if err == nil && f.timezone != "" {
		err = s.Set(store.Timezone, f.timezone)
	}
	if err != nil {
		return nil, err
	}
	return h.openHub(ctx, config)
}

func (h *host) sshConfig(ctx context.Context, f serveFlags, logger *slog.Logger) (c sshapp.Config, err error) {
	c = sshapp.Config{IdleTimeout: f.idleTimeout, Log: logger}
	c.ProxyFrom, _ = f.balancers() // check has passed
	c.AdminKeys, err = h.inData(f.adminKeys, "admins")
	if err != nil {
		return c, err
	}
	dir, err := h.inData(f.hostKeys, "hostkeys")
	if err == nil {
		c.HostKeys, err = trustedKeys(ctx, h.store, dir, f.newHostKey, logger)
	}
	return c, err
}

// supervise returns when the server has stopped.
func (h *host) supervise(ctx context.Context, server *sshapp.Server, logger *slog.Logger) error {
	warn := func(err error) {
		if err != nil {
			logger.Warn("health", "err", err)
		}
	}
	warn(systemd.Ready())
	go systemd.Watchdog(ctx, h.store.Check, warn)
	<-ctx.Done()
	logger.Info("stopping", "sessions", server.Sessions())
	warn(systemd.Stopping())
	// Every move that anyone has seen is saved already, so nothing is worth a longer wait.
	time.AfterFunc(exitPatience, func() {
		logger.Warn("stopping without an answer from the database")
		os.Exit(0)
	})
	patience, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	warn(server.Shutdown(patience))
	cause := context.Cause(ctx)
	if !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

func serveMetrics(web *http.Server, address string, logger *slog.Logger) error {
	listener, err := listen("--metrics-listen", address)
	if err != nil {
		return err
	}
	logger.Info("serving metrics", "address", listener.Addr())
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			logger.Error("metrics have stopped", "err", err)
		}
	}()
	return nil
}

func refusalCauses() (causes []string) {
	for _, cause := range []sshapp.Refusal{
		sshapp.RefusedSessions, sshapp.RefusedAddress, sshapp.RefusedChannels, sshapp.RefusedHandshake,
		sshapp.RefusedCrowded, sshapp.RefusedStalled, sshapp.RefusedFlood, sshapp.RefusedMemory,
	} {
		causes = append(causes, string(cause))
	}
	return causes
}
