package webplay

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

const (
	cookieName  = "gridmatch"
	longestForm = 4 << 10 // a password of one line, with every byte escaped
)

func cookieOf(r *http.Request) account.Cookie {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return account.Cookie(cookie.Value)
}

// setCookie is Lax and not Strict, or a link from a chat would come without it and get a new guest.
func (s *Server) setCookie(w http.ResponseWriter, value account.Cookie, stays bool) {
	cookie := &http.Cookie{
		Name: cookieName, Value: string(value), Path: s.config.Site.Path + "/play",
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.config.Site.Scheme == "https",
	}
	if stays {
		cookie.MaxAge = int(rules.OwnBrowserLife / time.Second)
	}
	http.SetCookie(w, cookie)
}

// renewCookie gives a new browser a cookie, and keeps one that stays from running out.
func (s *Server) renewCookie(w http.ResponseWriter, r *http.Request) {
	cookie := cookieOf(r)
	if cookie == "" {
		s.setCookie(w, account.NewCookie(), true)
		return
	}
	session, err := s.config.Hub.Accounts.Greet(r.Context(), account.Caller{Cookie: cookie})
	if err == nil && !session.OnSharedBrowser() {
		s.setCookie(w, cookie, true)
	}
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	r.Body = http.MaxBytesReader(w, r.Body, longestForm)
	if r.ParseForm() != nil {
		http.Error(w, "That form is too long, or damaged.", http.StatusBadRequest)
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // a password may have to wait its turn
	c, err := s.admit(r)
	if err != nil {
		http.Error(w, refusal(err), http.StatusServiceUnavailable)
		return
	}
	defer c.leave()
	stays := r.PostForm.Get("stay") == "yes"
	cookie, err := s.changePlayer(r.Context(), c.Caller, r.PostForm, stays)
	if err != nil {
		http.Error(w, refusal(err), http.StatusForbidden)
		return
	}
	s.setCookie(w, cookie, stays)
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) changePlayer(ctx context.Context, c account.Caller, form url.Values, stays bool) (account.Cookie, error) {
	hub, old := s.config.Hub, c.Cookie
	if form.Get("mine") != "yes" {
		c.Cookie = "" // whoever played here before is somebody else, and keeps their games
	}
	session, err := hub.Accounts.Greet(ctx, c)
	if err != nil {
		return "", err
	}
	player, method, err := s.findPlayer(ctx, play.Login{Session: session, Typed: strings.TrimSpace(form.Get("login"))}, form.Get("password"))
	if err != nil {
		return "", err
	}
	guest := session.Player().ID
	wasGuest := session.Stored() && session.Method() == rules.AsGuest && guest != player.ID
	if _, err := session.SignIn(ctx, player, method); err != nil {
		return "", err
	}
	if wasGuest {
		if err := hub.Matches.SignedIn(guest, player.ID); err != nil {
			c.Log.Error("a guest's matches were not passed on", "player", player.Name, "err", err)
		}
	}
	return session.IssueCookie(old, stays)
}

func (s *Server) findPlayer(ctx context.Context, login play.Login, password string) (rules.Player, rules.Method, error) {
	player, err := login.ByCode(ctx)
	switch {
	case err != nil || player.ID != 0:
		return player, rules.ByCode, err
	case password == "" && login.IsCode():
		return player, "", errors.New(wording.Say(event.NobodysCode).Sentences[0])
	}
	player, err = login.ByPassword(ctx, password)
	if err != nil && password != "" && s.config.Hub.Config.MembersOnly && !rules.IsTrouble(err) {
		err = errors.New("wrong name or password") // a stranger is not told which names exist
	}
	return player, rules.ByPassword, err
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := s.config.Hub.Accounts.SignBrowserOut(cookieOf(r)); err != nil {
		http.Error(w, refusal(err), http.StatusServiceUnavailable)
		return
	}
	s.setCookie(w, account.NewCookie(), true)
	w.WriteHeader(http.StatusNoContent)
}
