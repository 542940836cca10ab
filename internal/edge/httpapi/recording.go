package httpapi

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
)

// recording is an http.ResponseWriter that holds an answer back until it is stored.
type recording struct {
	status int
	header http.Header
	bytes.Buffer
}

func newRecording() *recording { return &recording{status: http.StatusOK, header: http.Header{}} }

func (r *recording) Header() http.Header { return r.header }

func (r *recording) WriteHeader(status int) { r.status = status }

func (r *recording) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = r.WriteTo(w) // It fails only if the client has gone.
}

// encode returns a line with the status and content type, and then the body.
func (r *recording) encode() []byte {
	return fmt.Appendf(nil, "%d %q\n%s", r.status, r.header.Get("Content-Type"), r.Bytes())
}

// replay reads what encode wrote, and marks it as a repeat.
func replay(stored []byte) (*recording, error) {
	r := newRecording()
	head, content, _ := bytes.Cut(stored, []byte("\n"))
	var contentType string
	if _, err := fmt.Sscanf(string(head), "%d %q", &r.status, &contentType); err != nil {
		return nil, fmt.Errorf("the stored answer is damaged: %w", err)
	}
	if contentType != "" {
		r.header.Set("Content-Type", contentType)
	}
	r.header.Set(replayedHeader, "true")
	r.Write(content)
	return r, nil
}
