package wording

import "example.org/gridmatch/internal/rules"

// The links here are "" unless the server has play in a browser.

// JoinLink is Join for a browser. Opening it enters nothing.
func (a Address) JoinLink(code rules.MatchCode) string { return a.link("?join=" + code.String()) }

// DailyLink leads to today's daily.
func (a Address) DailyLink() string { return a.link("?daily") }

// SignInLink has the code in its fragment, which a browser sends to no server.
func (a Address) SignInLink(code string) string { return a.link("#code=" + code) }

func (a Address) link(ending string) string {
	if a.Play == "" {
		return ""
	}
	return a.Play + ending
}
