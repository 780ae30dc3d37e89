// Package qr draws a link as a QR code, for a page or a printed slip.
package qr

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/skip2/go-qrcode"
)

// SVG returns an element of the class "qr", black on white, or "" for a link
// that is empty or too long.
func SVG(link string) template.HTML {
	code, err := qrcode.New(link, qrcode.Medium)
	if err != nil {
		return ""
	}
	rows := code.Bitmap() // with the blank border that the standard asks for
	var path strings.Builder
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return template.HTML(fmt.Sprintf(`<svg class="qr" viewBox="0 0 %[1]d %[1]d" role="img" aria-label="QR code of the link" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%s"/></svg>`, len(rows), &path))
}
