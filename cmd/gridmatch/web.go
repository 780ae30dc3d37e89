package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/web"
	"example.org/gridmatch/internal/webplay"
	"example.org/gridmatch/sshapp"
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

// A website is the pages, between listening and serving.
type website struct {
	flags    serveFlags
	listener net.Listener // nil if another server has the pages, or none does
	front    url.URL      // --web-url, or else the best guess
}

func listenWeb(f serveFlags) (w website, err error) {
	w.flags = f
	w.front, _ = f.site() // check has passed
	if f.webListen == "" {
		return w, nil
	}
	w.listener, err = listen("--web-listen", f.webListen)
	if err == nil && f.webURL == "" {
		here := guessAddress(w.listener.Addr())
		w.front = url.URL{Scheme: "http", Host: net.JoinHostPort(here.Host, strconv.Itoa(here.Port))}
	}
	return w, err
}

// playURL is "" without --web-play.
func (w website) playURL() string {
	if !w.flags.webPlay {
		return ""
	}
	return w.front.String() + "/play"
}

// serve runs until stop is called. Players' sockets end sooner, with ctx.
func (w website) serve(ctx context.Context, hub *app.Hub, shared sshapp.Config) (stop func()) {
	proxies, _ := w.flags.webProxies() // check has passed
	config := web.Config{
		Queries: hub.Queries, Matches: hub.Matches, Clock: hub.Clock, SSH: hub.Address,
		Fingerprint: func() string { return ssh.FingerprintSHA256(shared.HostKeys().Current.PublicKey()) },
		Origin:      w.front.Scheme + "://" + w.front.Host, Prefix: w.front.Path, ProxyFrom: proxies, MembersOnly: w.flags.membersOnly, Log: shared.Log,
	}
	stopPlay := func() {}
	if w.flags.webPlay {
		game := webplay.New(ctx, webplay.Config{
			Hub: hub, Gate: shared.Gate, Site: w.front, IdleTimeout: shared.IdleTimeout,
			Refused: func(limit string) { shared.Refused(sshapp.Refusal(limit)) },
		})
		config.Play, stopPlay = game, game.Close
	}
	pages := web.New(config)
	shared.Log.Info("serving pages", "address", w.listener.Addr())
	go func() {
		if err := pages.Serve(w.listener); err != nil {
			shared.Log.Error("the pages have stopped", "err", err)
		}
	}()
	return func() { pages.Close(); stopPlay() }
}
