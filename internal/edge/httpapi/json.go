package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"
)

const (
	jsonType = "application/json"
	// maxDepth leaves room for the deepest value that an expression takes.
	maxDepth = 100
)

// speakJSON turns off content negotiation. There is one format, and `curl -d`
// labels it as a form.
func speakJSON(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(r.Context())
		r.Header.Set("Content-Type", jsonType)
		r.Header.Set("Accept", jsonType)
		next.ServeHTTP(w, r)
	})
}

// writeJSON writes one line.
func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// readJSON keeps numbers as they are written, where json.Unmarshal would round them.
func readJSON(data []byte, value any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) {
		return errors.New("not JSON: the text is not in UTF-8")
	}
	if isTooDeep(data) {
		return fmt.Errorf("nested too deeply: the limit is %d levels", maxDepth)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(value); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("not JSON: there is more after the end of the value")
	}
	return nil
}

func isTooDeep(data []byte) bool {
	depth, inText := 0, false
	for i := 0; i < len(data) && depth <= maxDepth; i++ {
		switch c := data[i]; {
		case c == '"':
			inText = !inText
		case inText && c == '\\':
			i++
		case !inText && (c == '[' || c == '{'):
			depth++
		case !inText && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > maxDepth
}
