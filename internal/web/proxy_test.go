//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

func TestBehindNginx(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prefix  string
		changes []string
	}{
		"as in the manual":    {"/gridmatch", nil},
		"removing the prefix": {"/gridmatch", []string{":8080;", ":8080/;"}},
		"on a whole host":     {"", []string{"location /gridmatch/", "location /"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := startSite(t, database.SQLite(t), func(config *web.Config) { config.Prefix = c.prefix })
			s.Deal(rig.Scoring(10))
			rig.Join(t, s.Addr, rig.Key(t, "ada")...).Finish()
			front := browser.Nginx(t, s.address, c.changes...) + c.prefix

			b := browser.Open(t)
			b.Go(front)
			b.Follow(".masthead nav a")
			b.Follow(".rows .name")
			b.Follow(".rows a")
			b.Press(kb.End)
			b.WaitFor("#caption", "Game is finished")
			b.Follow(".brand")
			b.WaitFor("main", fingerprint)
			here := browser.Read[string](b, "location.href")
			if here != front+"/" {
				t.Errorf("the links led back to %s", here)
			}
		})
	}
}
