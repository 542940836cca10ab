//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/mqtttest"
)

var testLease = flag.Duration("lease", 2*time.Second, "the --lease of the servers that share a database")

// cluster is a crowd with a remote seller, on servers that share a database, a broker and a folder.
type cluster struct {
	*crowd
	database string
	broker   *mqtttest.MosquittoBroker
	servers  map[string]*server
	nikos    *roamingSeller
}

func newCluster(t *testing.T, mosquitto mqtttest.Installation, database string, names ...string) *cluster {
	c := &cluster{crowd: newCrowd(t, 20), database: database, servers: map[string]*server{}}
	c.broker = mosquitto.Start(t, append(mqtttest.Servers(8), "nikos", "viewer", "nosy")...)
	for _, name := range names {
		c.add(name)
	}
	// An agent that could join the servers' group would be dealt a share of the messages.
	mqtttest.Subscribe(t, c.broker.URL, "$share/agora/agora/v1/+/+/+", loginAs("nosy"))
	c.nikos = c.newRoamingSeller()
	return c
}

func loginAs(user string) mqtttest.Option { return mqtttest.Login(user, mqtttest.Password(user)) }

// sharing returns the flags of a server that shares a database and a broker.
func sharing(database string, broker *mqtttest.MosquittoBroker) []string {
	return []string{
		"--database", database, "--lease", testLease.String(),
		"--broker", broker.URL, "--broker-user", serverUser + ".{n}", "--broker-password", mqtttest.Password(serverUser),
	}
}

func (c *cluster) add(name string) {
	c.t.Helper()
	c.servers[name] = c.serve(name, sharing(c.database, c.broker)...)
	c.servers[name].awaitReady()
}

func (c *cluster) all() []*server { return slices.Collect(maps.Values(c.servers)) }
func (c *cluster) any() *server   { return c.all()[0] }

// awaitCalls waits until the servers have one call in flight for each buyer, and no more.
func (c *cluster) awaitCalls() {
	c.t.Helper()
	c.any().await("a call for each buyer", func() bool {
		var buyers []string
		for _, call := range c.model.calls(slices.Collect(maps.Keys(c.servers))...) {
			buyers = append(buyers, call.buyer)
		}
		return slices.Equal(slices.Sorted(slices.Values(buyers)), c.buyers())
	})
}

// removeBusiest takes the server with the most calls in flight out of the list, and leaves it running.
func (c *cluster) removeBusiest() (string, *server) {
	c.t.Helper()
	c.awaitCalls()
	name := slices.MaxFunc(slices.Collect(maps.Keys(c.servers)), func(a, b string) int {
		return len(c.model.calls(a)) - len(c.model.calls(b))
	})
	defer delete(c.servers, name)
	return name, c.servers[name]
}

// finish checks the end of the run on each server, stops them and audits.
func (c *cluster) finish(w *witness) {
	c.t.Helper()
	c.model.hurry()
	for _, s := range c.servers {
		c.awaitEnd(s)
		c.checkBooks(s)
		w.checkNothingLost(s)
	}
	c.nikos.checkNothingLost(c.any())
	for _, s := range c.servers {
		s.stop()
	}
	c.audit("--database", c.database)
}

// eventStream collects what a server sends of the crowd's events, from the first on.
type eventStream struct {
	s      *server
	mu     sync.Mutex
	events []string
}

func (s *server) streamEvents() *eventStream {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.http+fair+"/events", nil)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the goroutine does
	if err != nil {
		s.t.Fatal(err)
	}
	stream := &eventStream{s: s}
	go func() {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if event, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				stream.mu.Lock()
				stream.events = append(stream.events, event)
				stream.mu.Unlock()
			}
		}
	}()
	return stream
}

func (s *server) lastEvent() int64 {
	s.t.Helper()
	return callAs[executor.Agora](s, 200, "GET "+fair).LastEvent
}

// upTo waits for an event, and wants all before it once and in order.
func (e *eventStream) upTo(last int64) (events []string) {
	e.s.t.Helper()
	e.s.await("its events", func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		events = e.events
		return int64(len(events)) >= last
	})
	for i, event := range events[:last] {
		if eventID([]byte(event)) != int64(i+1) {
			e.s.t.Fatalf("event %d is %s", i+1, event)
		}
	}
	return events[:last]
}

func eventID(data []byte) int64 {
	var event struct{ ID int64 }
	_ = json.Unmarshal(data, &event) // no event has the id 0
	return event.ID
}
