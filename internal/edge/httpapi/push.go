package httpapi

import (
	"bytes"
	"net/http"
	"time"
)

// push empties a part of a long response into the connection, and fails if the client stalls.
func (s *server) push(w http.ResponseWriter, part *bytes.Buffer) error {
	// A writer without deadlines has no connection that could stall.
	connection := http.NewResponseController(w)
	_ = connection.SetWriteDeadline(time.Now().Add(s.stallTimeout))
	if _, err := part.WriteTo(w); err != nil {
		return err
	}
	if err := connection.Flush(); err != nil {
		return err
	}
	_ = connection.SetWriteDeadline(time.Time{})
	return nil
}
