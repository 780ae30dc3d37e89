package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/web"
)

// plainPath is a path that needs no escaping in a link or in a proxy's settings.
var plainPath = regexp.MustCompile(`^[\w/.~-]*$`)

// site returns --web-url with no slash at its end, or the zero URL if it is not set.
func (f serveFlags) site() (url.URL, error) {
	if f.webURL == "" {
		return url.URL{}, nil
	}
	site, err := url.Parse(strings.TrimSpace(f.webURL))
	switch {
	case err != nil || site.Scheme != "http" && site.Scheme != "https" || site.Hostname() == "":
		return url.URL{}, fmt.Errorf("--web-url takes the address of the front page, such as https://games.example.org/, not %.80q", f.webURL)
	case site.User != nil || site.RawQuery != "" || site.Fragment != "":
		return url.URL{}, errors.New("--web-url cannot have a user, a ? or a #, since links are made by adding to it")
	case !plainPath.MatchString(site.Path):
		return url.URL{}, fmt.Errorf("the path in --web-url can have only a to z, digits and / . _ ~ -, not %.80q", site.Path)
	}
	return url.URL{Scheme: site.Scheme, Host: site.Host, Path: strings.TrimSuffix(path.Clean("/"+site.Path), "/")}, nil
}

// serveWeb returns the running server, and the address to tell the admin.
func serveWeb(f serveFlags, hub *app.Hub, keys func() hostkeys.Set, logger *slog.Logger) (*web.Server, string, error) {
	listener, err := listen("--web-listen", f.webListen)
	if err != nil {
		return nil, "", err
	}
	site, _ := f.site() // check has passed
	if f.webURL == "" {
		here := guessAddress(listener.Addr())
		site = url.URL{Scheme: "http", Host: net.JoinHostPort(here.Host, strconv.Itoa(here.Port))}
	}
	proxies, _ := f.webProxies() // check has passed
	pages := web.New(web.Config{
		Queries: hub.Queries, Matches: hub.Matches, Clock: hub.Clock, SSH: hub.Address,
		Fingerprint: func() string { return ssh.FingerprintSHA256(keys().Current.PublicKey()) },
		Origin:      site.Scheme + "://" + site.Host, Prefix: site.Path, ProxyFrom: proxies, MembersOnly: f.membersOnly, Log: logger,
	})
	logger.Info("serving pages", "address", listener.Addr())
	go func() {
		if err := pages.Serve(listener); err != nil {
			logger.Error("the pages have stopped", "err", err)
		}
	}()
	return pages, site.String() + "/", nil
}
