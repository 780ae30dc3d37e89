package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
)

const (
	htmlType = "text/html; charset=utf-8"
	textType = "text/plain; charset=utf-8"
)

// compressed keeps no tables between writes, which a slow reader would hold on to.
var compressed, _ = gzhttp.NewWrapper( // the options are valid
	gzhttp.CompressionLevel(gzip.StatelessCompression), gzhttp.EnableZstd(false), gzhttp.AcceptWildcards(true))

// A Response is ready to send, to any number of visitors.
type Response struct {
	status      int
	contentType string
	body        []byte
	Version     string // a hash of the body
}

// NewResponse keeps body.
func NewResponse(status int, contentType string, body []byte) *Response {
	sum := sha256.Sum256(body)
	return &Response{status, contentType, body, hex.EncodeToString(sum[:8])}
}

func (a *Response) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	compressed(http.HandlerFunc(a.write))(w, r)
}

func (a *Response) write(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", a.contentType)
	if a.status != http.StatusOK {
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body) // the visitor may have left
		return
	}
	w.Header().Set("ETag", `W/"`+a.Version+`"`)
	r.Header.Del("Range") // thousands of tiny ranges would cost far more than the whole
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.body))
}

// Forever is the Cache-Control of a file whose address changes with its content.
const Forever = "max-age=31536000, immutable"
