// Package qr draws a link as a QR code, for a page or a printed slip.
package qr

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/yeqown/go-qrcode/v2"
)

// margin is the blank border that the standard asks for, in modules.
const margin = 4

// SVG returns an element of the class "qr", black on white, or "" for a link
// that is empty or too long.
func SVG(link string) template.HTML {
	if link == "" {
		return ""
	}
	code, err := qrcode.NewWith(link, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionMedium))
	var drawn outline
	if err != nil || code.Save(&drawn) != nil {
		return ""
	}
	return template.HTML(fmt.Sprintf(`<svg class="qr" viewBox="0 0 %[1]d %[1]d" role="img" aria-label="QR code of the link" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%s"/></svg>`, code.Dimension()+2*margin, &drawn.path))
}

// An outline is the dark modules as an SVG path.
type outline struct{ path strings.Builder }

func (o *outline) Write(matrix qrcode.Matrix) error {
	matrix.Iterate(qrcode.IterDirection_ROW, func(x, y int, module qrcode.QRValue) {
		if module.IsSet() {
			fmt.Fprintf(&o.path, "M%d %dh1v1h-1z", x+margin, y+margin)
		}
	})
	return nil
}

func (*outline) Close() error { return nil }
