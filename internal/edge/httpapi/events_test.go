package httpapi

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

type event struct {
	ID      int
	Type    string
	Summary progress
}

type stream struct {
	t     *testing.T
	lines *bufio.Reader
}

func (s *site) follow(path string, headers ...string) stream {
	s.t.Helper()
	response, err := s.Client().Do(s.request(s.t.Context(), http.MethodGet, path, "", headers...))
	must(s.t, err)
	s.t.Cleanup(func() { _ = response.Body.Close() })
	if got := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || got != eventStreamType {
		s.t.Fatalf("%s: status %d with the type %q", path, response.StatusCode, got)
	}
	return stream{s.t, bufio.NewReader(response.Body)}
}

func (s *site) lastEvent(agoraPath string) int {
	return decode[struct{ LastEvent int }](s.get(agoraPath)).LastEvent
}

// frame returns the lines up to the next empty one.
func (s stream) frame() (lines []string) {
	s.t.Helper()
	for {
		line, err := s.lines.ReadString('\n')
		must(s.t, err)
		if line == "\n" {
			return lines
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
}

func (s stream) next() (e event) {
	s.t.Helper()
	lines := s.frame()
	for strings.HasPrefix(lines[0], ":") {
		lines = s.frame()
	}
	data := strings.TrimPrefix(lines[len(lines)-1], "data: ")
	must(s.t, theContract().validate(data, "paths", agoraPath+"/events", "get", "responses", "200", "content", eventStreamType, "schema"))
	must(s.t, json.Unmarshal([]byte(data), &e))
	equal(s.t, "the frame", strings.Join(lines, "\n"), fmt.Sprintf("id: %d\ndata: %s", e.ID, data))
	return e
}

// skipTo reads a stream from its first event, and checks that none is missing.
func (s stream) skipTo(last int) {
	s.t.Helper()
	for id := 1; id <= last; id++ {
		equal(s.t, "event id", s.next().ID, id)
	}
}

func TestEventsArriveLiveAndGoOnAfterAReset(t *testing.T) {
	s := start(t, setup{})
	events := s.follow(heraklion + "/events")
	s.post(xenos+"/run?wait=true", "").is(200)
	last := s.lastEvent(heraklion)
	events.skipTo(last)
	s.post(heraklion+"/reset", "").is(204)
	equal(t, "the next event", events.next(), event{ID: last + 1, Type: "reset"})
}

func TestEventsResume(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos, "").is(200)
	path := heraklion + "/events"
	equal(t, "with neither", s.follow(path).next().ID, 1)
	equal(t, "after", s.follow(path+"?after=2").next().ID, 3)
	equal(t, "the header", s.follow(path, "Last-Event-ID", "3").next().ID, 4)
	equal(t, "both", s.follow(path+"?after=2", "Last-Event-ID", "0").next().ID, 1)

	last := s.lastEvent(heraklion)
	beyond := s.follow(path, "Last-Event-ID", strconv.Itoa(last+1000))
	s.post(xenos, "").is(200)
	equal(t, "beyond the newest", beyond.next().ID, last+1)
}

func TestEventsAreRefusedBeforeTheStreamStarts(t *testing.T) {
	s := start(t, setup{})
	s.get(agorasPath+"/athens/events", "Accept", eventStreamType).refuses(404, agora.CodeUnknownAgora, "athens")
	s.get(heraklion+"/events?after=-1").refuses(422, agora.CodeInvalid, "after")
	s.get(heraklion+"/events", "Last-Event-ID", "latest").refuses(422, agora.CodeInvalid, "Last-Event-ID")
}

func TestQuietStreamIsKeptAlive(t *testing.T) {
	s := start(t, setup{adjust: func(api *server, _ *httptest.Server) { api.keepAlive = time.Millisecond }})
	events := s.follow(heraklion + "/events?after=1000")
	for range 3 {
		equal(t, "the frame", strings.Join(events.frame(), "\n"), ": keep-alive")
	}
}

func TestStreamEndsCleanlyAtShutdown(t *testing.T) {
	base, cancel := context.WithCancel(t.Context())
	defer cancel()
	for name, shutDown := range map[string]func(*site){
		"context":  func(*site) { cancel() },
		"executor": func(s *site) { must(t, s.executor.Close()) },
	} {
		s := start(t, setup{adjust: func(_ *server, listener *httptest.Server) {
			if name == "context" {
				listener.Config.BaseContext = func(net.Listener) context.Context { return base }
			}
		}})
		events := s.follow(heraklion + "/events")
		shutDown(s)
		_, err := io.ReadAll(events.lines)
		must(t, err)
		equal(t, "the log", s.log.String(), "")
	}
}

func TestStalledReaderIsDropped(t *testing.T) {
	closed := make(chan struct{})
	s := start(t, setup{adjust: func(api *server, listener *httptest.Server) {
		api.stallTimeout = 50 * time.Millisecond
		listener.Config.ConnState = func(c net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				_ = c.(*net.TCPConn).SetWriteBuffer(1)
			case http.StateClosed:
				close(closed)
			}
		}
	}})
	client, err := net.Dial("tcp", s.Listener.Addr().String())
	must(t, err)
	defer func() { _ = client.Close() }()
	must(t, client.(*net.TCPConn).SetReadBuffer(1))
	must(t, s.request(t.Context(), http.MethodGet, heraklion+"/events", "").Write(client))
	// Far more events than the two buffers hold.
	for range 100 {
		select {
		case <-closed:
			return
		default:
			_, err := s.executor.Run(t.Context(), "Xenos", "heraklion")
			must(t, err)
			must(t, s.executor.Reset(t.Context(), "heraklion"))
		}
	}
	select {
	case <-closed:
	case <-time.After(time.Minute):
		t.Error("the server still holds the connection")
	}
}
