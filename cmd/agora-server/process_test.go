package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

const patience = time.Minute

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = dir
	return cmd
}

// server is a running "serve".
type server struct {
	*background
	t *testing.T
	// http is a URL. So is mqttURL, of which mqtt is the part after the scheme.
	http, mqttURL, mqtt string
	greeting            string
	client              *http.Client
}

var servedAt = regexp.MustCompile(`(?s)REST +(\S+).*MQTT +(\w+://(\S+))\n`)

func serveCommandIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary,
		append([]string{"serve", "--http", "127.0.0.1:0", "--mqtt", "127.0.0.1:0"}, args...)...)
	cmd.Dir = dir
	return cmd
}

func serve(t *testing.T, dir string, args ...string) *server {
	t.Helper()
	return startServer(t, serveCommandIn(t, dir, args...))
}

func startServer(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{background: launch(t, cmd), t: t, client: &http.Client{Timeout: patience}}
	s.await("its greeting", func() bool { return servedAt.MatchString(s.output()) })
	s.greeting = s.output()
	found := servedAt.FindStringSubmatch(s.greeting)
	s.http, s.mqttURL, s.mqtt = found[1], found[2], found[3]
	return s
}

func (b *background) kill() {
	_ = b.cmd.Process.Kill()
	<-b.ended
}

func (s *server) stop() {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		s.kill()
		return
	}
	s.interrupt()
	s.awaitExit(exitDone, "")
}

func (s *server) awaitReady() {
	s.t.Helper()
	s.await("its readiness", func() bool {
		status, _, _ := s.send("GET /readyz")
		return status == http.StatusOK
	})
}

// send sends "METHOD PATH [BODY]" with headers given as name and value. Any goroutine may call it.
func (s *server) send(line string, headers ...string) (status int, body []byte, err error) {
	parts := append(strings.SplitN(line, " ", 3), "")
	request, err := http.NewRequestWithContext(s.t.Context(), parts[0], s.http+parts[1], strings.NewReader(parts[2]))
	if err != nil {
		return 0, nil, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

// call is send for the test's goroutine, and expects a status.
func (s *server) call(status int, line string, headers ...string) map[string]any {
	s.t.Helper()
	return callAs[map[string]any](s, status, line, headers...)
}

func callAs[T any](s *server, want int, line string, headers ...string) (body T) {
	s.t.Helper()
	status, data, err := s.send(line, headers...)
	if err != nil {
		s.t.Fatal(err)
	}
	if status != want || len(data) > 0 && json.Unmarshal(data, &body) != nil {
		s.t.Fatalf("%s: %d %s, want %d", line, status, data, want)
	}
	return body
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
