package httpapi

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
)

const (
	maxBodyBytes = 1 << 20
	// uploadPatience is how many times longer than another body a price list may take to arrive.
	uploadPatience = 10
)

// bufferedBody is a request's body that can also be seen whole without being used up.
type bufferedBody struct {
	io.ReadCloser
	content []byte
}

func contentOf(r *http.Request) []byte {
	buffered, _ := r.Body.(bufferedBody)
	return buffered.content
}

// limitBodyTime also covers a refused request, whose body net/http reads and drops.
func (s *server) limitBodyTime(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			setBodyDeadline(w, s.bodyTimeout)
		}
		next.ServeHTTP(w, r)
	})
}

func setBodyDeadline(w http.ResponseWriter, timeout time.Duration) {
	// A writer without deadlines has no connection that could stall.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(timeout))
}

// refuseUnread answers at once. To keep the connection, net/http would first wait for the body.
func refuseUnread(w http.ResponseWriter, r *http.Request, refusal *problem) {
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close")
	}
	refusal.write(w)
}

// bufferBody reads the body before routing, so that the limits hold on every route.
// Besides, net/http notices that a client has left only once its body is read.
func (s *server) bufferBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			content, refusal := s.readBody(w, r)
			if refusal == nil {
				// The token may have been revoked while the body was on its way.
				refusal = callerOf(r.Context()).recheck()
			}
			if refusal != nil {
				refuseUnread(w, r, refusal)
				return
			}
			r = r.Clone(r.Context())
			r.Body = bufferedBody{io.NopCloser(bytes.NewReader(content)), content}
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, *problem) {
	limit, timeout := maxBodyBytes, s.bodyTimeout
	if isUpload(r) {
		limit, timeout = config.MaxUploadBytes, uploadPatience*s.bodyTimeout
		setBodyDeadline(w, timeout)
	}
	content, err := io.ReadAll(io.LimitReader(r.Body, int64(limit)+1))
	switch {
	case len(content) > limit:
		return nil, newProblem(agora.CodeTooLarge, "the body is too large: the limit is %d MiB (%d bytes)",
			limit>>20, limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, newProblem(codeTimeout, "the body did not arrive within %v", timeout)
	case err != nil:
		return nil, newProblem(agora.CodeInvalid, "the body cannot be read: %v", err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	return content, nil
}
