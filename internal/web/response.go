package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// A response is ready to send, to any number of visitors. Only its compressed
// form is kept, so a slow reader of a long game holds little memory.
type response struct {
	status      int
	contentType string
	gzipped     []byte
	length      int    // before compression
	version     string // a hash of the content
}

// compressors are reused, since each holds about a megabyte of tables.
var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return compressor
}}

func newResponse(status int, contentType string, body []byte) *response {
	var gzipped bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&gzipped)
	_, _ = compressor.Write(body) // a buffer cannot fail
	_ = compressor.Close()
	sum := sha256.Sum256(body)
	return &response{status, contentType, gzipped.Bytes(), len(body), hex.EncodeToString(sum[:8])}
}

func takesGzip(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
}

// lengthFor returns how many bytes a visitor would be sent.
func (a *response) lengthFor(r *http.Request) int {
	if takesGzip(r) {
		return len(a.gzipped)
	}
	return a.length
}

func (a *response) send(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Vary", "Accept-Encoding")
	if a.status == http.StatusOK {
		tag := `W/"` + a.version + `"`
		header.Set("ETag", tag)
		if r.Header.Get("If-None-Match") == tag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	var body io.Reader = bytes.NewReader(a.gzipped)
	if takesGzip(r) {
		header.Set("Content-Encoding", "gzip")
	} else {
		body, _ = gzip.NewReader(body) // newResponse wrote it
	}
	header.Set("Content-Type", a.contentType)
	header.Set("Content-Length", strconv.Itoa(a.lengthFor(r)))
	w.WriteHeader(a.status)
	_, _ = io.Copy(w, body) // the visitor may have left
}
