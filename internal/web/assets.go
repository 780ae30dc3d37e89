package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"example.org/gridmatch/engine"
)

//go:embed static
var staticFiles embed.FS

// sitePolicy lets a page load only this server's own files, and run nothing that is written in the page.
const sitePolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func static(name string) string {
	text, err := staticFiles.ReadFile("static/" + name)
	if err != nil {
		panic(err) // the files are part of the program
	}
	return string(text)
}

// stylesheet ends with a class for each width and height of board, since the
// policy allows no style attribute.
func stylesheet() string {
	var css strings.Builder
	for _, name := range []string{"site.css", "board.css", "replay.css", "pages.css"} {
		css.WriteString(static(name))
	}
	for n := 1; n <= max(engine.MaxRows, engine.MaxCols); n++ {
		fmt.Fprintf(&css, ".rows-%[1]d { --rows: %[1]d; } .cols-%[1]d { --cols: %[1]d; }\n", n)
	}
	return css.String()
}

var assets = sync.OnceValue(func() map[string]*Response {
	const script = "text/javascript; charset=utf-8"
	return map[string]*Response{
		"site.css":  NewResponse(http.StatusOK, "text/css; charset=utf-8", []byte(stylesheet())),
		"icon.svg":  NewResponse(http.StatusOK, "image/svg+xml", []byte(static("icon.svg"))),
		"replay.js": NewResponse(http.StatusOK, script, []byte(static("replay.js"))),
		"site.js":   NewResponse(http.StatusOK, script, []byte(static("site.js"))),
	}
})

// AssetPath is relative to the front page. It changes with the file's content, so a browser can keep the file and still see an upgrade.
func AssetPath(name string) string { return "static/" + name + "?v=" + assets()[name].Version }

// inlined is what a page that is a file carries in place of links to the server.
type inlined struct {
	Style  template.CSS
	Script template.JS
	Policy string
}

func inline(scriptName string) *inlined {
	// A browser hashes the text with its line ends as LF, whatever a checkout has made of them.
	style := strings.ReplaceAll(stylesheet(), "\r", "")
	script := strings.ReplaceAll(static(scriptName), "\r", "")
	policy := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; form-action 'none'; base-uri 'none'",
		hashSource(style), hashSource(script))
	return &inlined{template.CSS(style), template.JS(script), policy}
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
