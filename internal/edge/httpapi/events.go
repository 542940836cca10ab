package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const eventStreamType = "text/event-stream"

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
		err := s.follow(ctx, w, a, min(in.After, a.LastEvent))
		if err != nil && ctx.Err() == nil && agora.CodeOf(err) != agora.CodeUnavailable {
			s.Logger.Error("an event stream failed", "agora", a.Name, "error", err)
		}
	}}, nil
}
