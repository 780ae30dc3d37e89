package web

import (
	"embed"
	"html/template"
	"io"
	"sync"

	"example.org/gridmatch/internal/wording"
)

const (
	dateLayout = "2 Jan 2006"
	timeLayout = "2 Jan 2006, 15:04 MST"
)

//go:embed templates
var templateFiles embed.FS

// A page is a template, and all that it shows.
type page struct {
	Template string
	Title    string
	Summary  string // for search engines, and the previews of links in chat
	Picture  string // the URL of one, for those previews
	Script   string // a file in static/, if the page has one
	Live     bool   // it changes by itself
	Body     any    // the view that the template expects

	Root     string   // the way back to the front page, such as "../", so that links hold under any prefix
	Command  string   // what to type to play
	Closed   bool     // the server is for members only, so there is nothing to link to
	Playable bool     // the server has play in a browser
	Inline   *inlined // set if the page is a file, with no server behind it
}

// templates are parsed at first use, so that a command that shows no page does not pay for them.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.New("layout.html").Funcs(template.FuncMap{"asset": AssetPath, "count": wording.Count})
	template.Must(shared.ParseFS(templateFiles, "templates/layout.html", "templates/parts.html"))
	pages := map[string]*template.Template{}
	for _, name := range []string{"home", "top", "player", "replay", "match", "problem"} {
		pages[name] = template.Must(template.Must(shared.Clone()).ParseFS(templateFiles, "templates/"+name+".html"))
	}
	return pages
})

func (p page) write(w io.Writer) error { return templates()[p.Template].Execute(w, p) }
