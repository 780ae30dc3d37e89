package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"charm.land/log/v2"
	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/wording"
	"example.org/gridmatch/systemd"
)

type serveFlags struct {
	listen, metricsListen      string
	hostKeys, adminKeys        string
	publicAddress              string
	webListen, webURL          string
	membersOnly, webPlay       bool
	newDatabase, newHostKey    bool
	maxSessions, maxPerAddress uint32
	idleTimeout                time.Duration
	timezone                   string
	logLevel, logFormat        string
	proxyFrom, webProxyFrom    []string
}

func (h *host) serve() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: command.Args(0, 0),
		Long: "Run the server. Each flag can also be set in the environment:\nGRIDMATCH_LISTEN, GRIDMATCH_MAX_SESSIONS, and so on.",
		RunE: func(cmd *cobra.Command, _ []string) error { return h.runServer(cmd.Context(), f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "localhost:23234", "the `ADDRESS` for SSH, unless systemd passes sockets")
	flags.StringVar(&f.publicAddress, "public-address", "", "the `HOST[:PORT]` that shared text tells people to ssh to (default this machine's)")
	flags.BoolVar(&f.membersOnly, "members-only", false, "let in only students, teachers and admins")
	flags.BoolVar(&f.newDatabase, "new-database", false, "start although the data folder's database is gone")
	flags.StringVar(&f.hostKeys, "host-keys", "", "the `FOLDER` of host keys (default hostkeys in the data folder)")
	flags.BoolVar(&f.newHostKey, "new-host-key", false, "start although the host key that clients know is gone")
	flags.StringVar(&f.adminKeys, "admin-keys", "", "an authorized_keys `FILE` of admins (default admins in the data folder)")
	flags.Uint32Var(&f.maxSessions, "max-sessions", 1000, "at most `N` sessions; 0 lifts the limit")
	flags.Uint32Var(&f.maxPerAddress, "max-per-address", 200, "at most `N` connections from one address; 0 lifts the limit")
	flags.DurationVar(&f.idleTimeout, "idle-timeout", 30*time.Minute, "end a session after this `TIME` without a key press; 0 lifts the limit")
	flags.StringVar(&f.timezone, "timezone", "", "the `ZONE` in which days begin, such as Europe/Paris (default the last one given, else UTC)")
	flags.StringVar(&f.logLevel, "log-level", "info", "the `LEVEL`: debug, info, warn or error")
	flags.StringVar(&f.logFormat, "log-format", "text", "the `FORMAT`: text, logfmt or json")
	flags.StringVar(&f.metricsListen, "metrics-listen", "", "an `ADDRESS` for /metrics and /healthz (default off)")
	flags.StringVar(&f.webListen, "web-listen", "", "an `ADDRESS` for the web pages (default off)")
	flags.BoolVar(&f.webPlay, "web-play", false, "let people play in a browser, on those pages")
	flags.StringVar(&f.webURL, "web-url", "", "the `URL` at which people find those pages, for the links that players share")
	flags.StringSliceVar(&f.proxyFrom, "proxy-protocol-from", nil, "take client addresses from the load balancers in this `CIDR`")
	flags.StringSliceVar(&f.webProxyFrom, "web-proxy-from", nil, "believe the X-Forwarded-For of the web proxies in this `CIDR`")
	return cmd
}

var logFormats = map[string]log.Formatter{"text": log.TextFormatter, "logfmt": log.LogfmtFormatter, "json": log.JSONFormatter}

// check runs before anything is created, so that a slip leaves nothing behind.
func (f serveFlags) check() error {
	_, knownFormat := logFormats[f.logFormat]
	_, levelErr := log.ParseLevel(f.logLevel)
	_, zoneErr := time.LoadLocation(f.timezone)
	_, addressErr := wording.ParseAddress(f.publicAddress)
	_, siteErr := f.site()
	_, balancersErr := f.balancers()
	_, proxiesErr := f.webProxies()
	err := cmp.Or(balancersErr, proxiesErr)
	switch {
	case siteErr != nil:
		err = siteErr
	case f.webPlay && f.webListen == "" && f.webURL == "":
		err = errors.New("--web-play needs --web-listen, such as localhost:8080")
	case f.publicAddress != "" && addressErr != nil:
		err = fmt.Errorf("--public-address: %w", addressErr)
	case !knownFormat:
		err = fmt.Errorf("--log-format takes text, logfmt or json, not %q", f.logFormat)
	case levelErr != nil:
		err = fmt.Errorf("--log-level takes debug, info, warn or error, not %q", f.logLevel)
	case zoneErr != nil || f.timezone == "Local": // which would differ between hosts
		err = fmt.Errorf("--timezone takes a name such as Europe/Paris or UTC, not %q", f.timezone)
	case f.idleTimeout < 0:
		err = fmt.Errorf("--idle-timeout cannot be %s", f.idleTimeout)
	case err == nil:
		return nil
	}
	return command.Usage(err)
}

func (f serveFlags) balancers() ([]netip.Prefix, error) {
	return networks("--proxy-protocol-from", f.proxyFrom)
}

func (f serveFlags) webProxies() ([]netip.Prefix, error) {
	return networks("--web-proxy-from", f.webProxyFrom)
}

func networks(flag string, texts []string) (prefixes []netip.Prefix, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		addr, bare := netip.ParseAddr(text)
		if bare == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%s takes a network such as 10.0.0.0/24, not %q", flag, text)
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes, nil
}

func (f serveFlags) logger() *slog.Logger {
	level, _ := log.ParseLevel(f.logLevel) // check has passed
	return systemd.Logger(log.Options{
		Level: level, Formatter: logFormats[f.logFormat], ReportTimestamp: true, TimeFormat: time.RFC3339,
	})
}

// address is --public-address, or else the best guess from the first listener.
func (f serveFlags) address(listening net.Addr) wording.Address {
	if f.publicAddress == "" {
		return guessAddress(listening)
	}
	address, _ := wording.ParseAddress(f.publicAddress) // check has passed
	return address
}

// guessAddress returns how people would probably reach a listener.
func guessAddress(listening net.Addr) wording.Address {
	address, _ := wording.ParseAddress(listening.String()) // one that is not TCP has no host
	ip := net.ParseIP(address.Host)
	switch {
	case ip.IsLoopback():
		address.Host = "localhost"
	case ip.IsUnspecified():
		address.Host, _ = os.Hostname() // without one, shared text says HOST
	}
	return address
}
