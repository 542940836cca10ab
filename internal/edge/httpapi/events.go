package httpapi

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const (
	eventStreamType = "text/event-stream"
	keepAliveFrame  = ": keep-alive\n\n"
)

type eventsRequest struct {
	InAgora
	After       int64 `query:"after" minimum:"0" doc:"Begin after the event with this id. One beyond the newest stands for the newest."`
	LastEventID int64 `header:"Last-Event-ID" minimum:"0" doc:"Like after, and overrides it."`
}

// Resolve implements [huma.Resolver]. The header wins because an EventSource
// reconnects to its first URL.
func (in *eventsRequest) Resolve(ctx huma.Context) []error {
	if ctx.Header("Last-Event-ID") != "" {
		in.After = in.LastEventID
	}
	return nil
}

func (s *server) addEvents() {
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/events", OperationID: "streamEvents", Tags: []string{"agoras"}, Summary: "Follow an agora's events",
		Responses: map[string]*huma.Response{"200": {
			Description: "Server-sent events without end. Each has an id line, and a data line with the JSON that the schema describes.",
			Content:     map[string]*huma.MediaType{eventStreamType: {Schema: schemaOf[executor.Event](s)}},
		}},
	}, s.streamEvents)
}

func (s *server) streamEvents(ctx context.Context, in *eventsRequest) (*huma.StreamResponse, error) {
	a, err := s.executor.Agora(ctx, in.Agora)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		r, w := humachi.Unwrap(stream)
		w.Header().Set("Content-Type", eventStreamType)
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(http.StatusOK)
		if r.Method == http.MethodHead {
			return
		}
		err := s.follow(ctx, w, a.ID, min(in.After, a.LastEvent))
		if err != nil && ctx.Err() == nil && agora.CodeOf(err) != agora.CodeUnavailable {
			s.Logger.Error("an event stream failed", "agora", a.Name, "error", err)
		}
	}}, nil
}

// follow sends events until the client has gone or lost its access, which is no error.
func (s *server) follow(ctx context.Context, w http.ResponseWriter, agoraID string, after int64) error {
	// Firefox hands a response to the page only once some of its body has come.
	var frames bytes.Buffer
	frames.WriteString(keepAliveFrame)
	for s.push(w, &frames) == nil {
		events, err := s.awaitEvents(ctx, agoraID, after)
		// The check lets no event out between a revocation and the signal of it.
		if err != nil || callerOf(ctx).recheck() != nil {
			return err
		}
		if len(events) == 0 {
			frames.WriteString(keepAliveFrame)
		}
		for _, event := range events {
			if err := writeEvent(&frames, event); err != nil {
				return err
			}
			after = event.ID
		}
	}
	return nil
}

// awaitEvents returns none when it is time for a keep-alive.
func (s *server) awaitEvents(ctx context.Context, agoraID string, after int64) ([]executor.Event, error) {
	quiet, cancel := context.WithTimeout(ctx, s.keepAlive)
	defer cancel()
	events, err := s.executor.Events(quiet, agoraID, after)
	if err != nil && quiet.Err() != nil {
		return nil, ctx.Err()
	}
	return events, err
}

// writeEvent gives the event no name, so that EventSource.onmessage gets it.
func writeEvent(frames *bytes.Buffer, event executor.Event) error {
	fmt.Fprintf(frames, "id: %d\ndata: ", event.ID)
	err := writeJSON(frames, event)
	frames.WriteByte('\n')
	return err
}

// push empties frames into the connection, and fails if the client stalls.
func (s *server) push(w http.ResponseWriter, frames *bytes.Buffer) error {
	// A writer without deadlines has no connection that could stall.
	connection := http.NewResponseController(w)
	_ = connection.SetWriteDeadline(time.Now().Add(s.stallTimeout))
	if _, err := frames.WriteTo(w); err != nil {
		return err
	}
	if err := connection.Flush(); err != nil {
		return err
	}
	_ = connection.SetWriteDeadline(time.Time{})
	return nil
}
