package webplay

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"path"

	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/web"
	"example.org/gridmatch/internal/wording"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed static
	static embed.FS
)

// imported are the modules that play.js needs, which the page asks for all at once.
var imported = []string{"account.js", "board.js", "cards.js", "dom.js", "link.js"}

var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

// A page is the same for everybody. All that is a player's comes on the socket.
type page struct {
	html    *web.Response
	files   map[string]*web.Response
	version string // of all the files, since they name each other
}

func newPage(hub *app.Hub) *page {
	p := &page{files: map[string]*web.Response{}}
	var all []byte
	for _, name := range append([]string{"play.js", "play.css"}, imported...) {
		text, _ := static.ReadFile("static/" + name) // it is part of the program
		p.files[name], all = web.NewResponse(http.StatusOK, contentTypes[path.Ext(name)], text), append(all, text...)
	}
	p.version = web.NewResponse(http.StatusOK, "", all).Version
	var html bytes.Buffer
	err := template.Must(template.New("page").Parse(pageTemplate)).Execute(&html, map[string]any{
		"Icon": web.AssetPath("icon.svg"), "Style": web.AssetPath("site.css"), "Files": "play/" + p.version + "/", "Modules": imported,
		"MembersOnly": hub.Config.MembersOnly, "Command": hub.Address.SSH(), "Rules": wording.Rules(),
		"LongestName": rules.LongestName, "SharedLife": wording.Length(rules.SharedBrowserLife),
	})
	if err != nil {
		panic(err) // the template is part of the program
	}
	p.html = web.NewResponse(http.StatusOK, "text/html; charset=utf-8", html.Bytes())
	return p
}

func (p *page) serveFile(w http.ResponseWriter, r *http.Request) {
	file := p.files[r.PathValue("name")]
	if file == nil {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, another server may have named a version that this one lacks.
	if r.PathValue("version") == p.version {
		w.Header().Set("Cache-Control", web.Forever)
	}
	file.ServeHTTP(w, r)
}
