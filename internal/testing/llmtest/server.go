// Package llmtest runs loopback servers that speak the providers' wire formats, for tests.
package llmtest

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// Request is a call that a Server received.
type Request struct {
	// Context ends when the client gives up or the test ends. Wait on it to play a server that hangs.
	Context context.Context
	// Prompt is the text of all messages, with an empty line between them.
	Prompt string
	Body   string
	Header http.Header
}

// Call is a function call in a Reply.
type Call struct{ Name, Arguments string }

// Reply is what a Server answers.
type Reply struct {
	Content string
	Calls   []Call
	// FinishReason is in the provider's own words. It defaults to that of a complete reply.
	FinishReason string
	// The counts are sent as given, so left at zero they make the client estimate.
	PromptTokens, ResponseTokens int

	// With Status or Body set, they are sent as they are, in place of all the above. Status defaults to 200.
	Status int
	Body   string
	Header http.Header
}

// Server is a model's endpoint. It stops when the test ends.
type Server struct {
	// URL is ready to be used as a baseUrl.
	URL string

	connections atomic.Int64
	mu          sync.Mutex
	requests    []Request
}

// Requests returns the calls received so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Connections returns how many connections clients have opened.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// Script answers with each reply in turn, and then keeps repeating the last.
func Script(replies ...Reply) func(Request) Reply {
	var calls atomic.Int64
	return func(Request) Reply {
		return replies[min(int(calls.Add(1)), len(replies))-1]
	}
}

type object = map[string]any

func start(t testing.TB, route string, answer func(Request) Reply, encode func(Reply) object) *Server {
	t.Helper()
	s := &Server{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1"+route, func(w http.ResponseWriter, r *http.Request) {
		if request, ok := s.receive(r); ok {
			write(w, answer(request), encode)
		}
	})
	server := httptest.NewUnstartedServer(mux)
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// receive records a call, unless the client went away while sending it.
func (s *Server) receive(r *http.Request) (Request, bool) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, false
	}
	request := Request{Context: r.Context(), Prompt: promptOf(body), Body: string(body), Header: r.Header.Clone()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	return request, true
}

// write ignores errors: they only mean that the client has gone.
func write(w http.ResponseWriter, reply Reply, encode func(Reply) object) {
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), reply.Header)
	if reply.Status == 0 && reply.Body == "" {
		_ = json.NewEncoder(w).Encode(encode(reply))
		return
	}
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
	}
	_, _ = io.WriteString(w, reply.Body)
}
