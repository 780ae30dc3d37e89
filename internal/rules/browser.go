package rules

import "time"

// How long a browser stays signed in without being used.
const (
	SharedBrowserLife = 30 * time.Minute
	OwnBrowserLife    = 400 * 24 * time.Hour // the longest that browsers keep a cookie
)

// A CookieHash is all that is kept of a browser's cookie.
type CookieHash string

// A BrowserSignIn makes a browser one player's.
type BrowserSignIn struct {
	Cookie  CookieHash
	Player  PlayerID
	Method  Method
	Stays   bool // the browser is a guest's, or its player has said that it is their own
	Expires time.Time
}

// Life returns how long the sign-in lasts after it was last used.
func (b BrowserSignIn) Life() time.Duration {
	if b.Stays {
		return OwnBrowserLife
	}
	return SharedBrowserLife
}

// UsedAt returns the sign-in with its life begun again.
func (b BrowserSignIn) UsedAt(now time.Time) BrowserSignIn {
	b.Expires = now.Add(b.Life())
	return b
}
