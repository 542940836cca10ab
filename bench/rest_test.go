//go:build linux

package bench

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"golang.org/x/sync/errgroup"
)

// asker sends one agent's message and returns its reply.
type asker func(message string) (string, error)

// transport connects the agent with an id.
type transport func(b *testing.B, s *server, agent, token string) asker

func overMQTT(b *testing.B, s *server, agent, token string) asker {
	answers := make(chan []byte, 1)
	broker := strings.Replace(s.mqtt, "//", "//"+agent+":"+token+"@", 1)
	client := listen(b, broker, agent, "agora/v1/fair/to/"+agent, func(_ mqtt.Client, m mqtt.Message) { answers <- m.Payload() })
	return func(message string) (string, error) {
		client.Publish("agora/v1/fair/from/"+agent, 1, false, message)
		return string(<-answers), nil
	}
}

func overREST(b *testing.B, s *server, agent, token string) asker {
	client := &http.Client{Transport: new(http.Transport)}
	b.Cleanup(client.CloseIdleConnections)
	return func(message string) (string, error) {
		return call(b.Context(), client, http.MethodPost, s.agentURL(agent)+"/messages", token, message)
	}
}

func (s *server) agentURL(agent string) string { return s.http + "/v1/agoras/fair/agents/" + agent }

func call(ctx context.Context, client *http.Client, method, url, token, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return string(answer), err
}

// cpu returns the processor time that the server has used so far.
func (s *server) cpu() time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.command.Process.Pid))
	must(s.b, err)
	const userField, tick = 13, 10 * time.Millisecond
	var used time.Duration
	for _, field := range strings.Fields(string(stat))[userField : userField+2] {
		ticks, err := strconv.Atoi(field)
		must(s.b, err)
		used += time.Duration(ticks) * tick
	}
	return used
}

// roundTrip returns the median time of a QUERY to a hosted seller, and the server's processor time for each.
// The server has tokens, which REST checks at every request and MQTT only once.
func roundTrip(b *testing.B, binary string, connect transport, buyers, trips int) (wall, cpu time.Duration) {
	dir := fair(b, "http://127.0.0.1:1", "", buyers, `"remote": true`).Dir
	tokens := make([]string, buyers)
	for n := range tokens {
		create := exec.Command(binary, "token", "create", "--dir", dir, "--role=agent", "--agora=fair", "--agent", buyerName(n))
		token, err := create.Output()
		must(b, err)
		tokens[n] = strings.TrimSpace(string(token))
	}
	s := serve(b, binary, dir, "--message-rate=100000")
	defer s.stop()
	askers := make([]asker, buyers)
	for n := range askers {
		askers[n] = connect(b, s, buyerName(n), tokens[n])
	}
	var asking errgroup.Group
	times, before := make([]time.Duration, buyers*trips), s.cpu()
	for n, ask := range askers {
		asking.Go(func() error {
			for trip := range trips {
				start := time.Now()
				answer, err := ask(figQuery(trip))
				times[n*trips+trip] = time.Since(start)
				if !strings.Contains(answer, `"OFFER"`) {
					return fmt.Errorf("the answer is %q, %w", answer, err)
				}
			}
			return nil
		})
	}
	must(b, asking.Wait())
	return median(times), (s.cpu() - before) / time.Duration(len(times))
}

// BenchmarkREST sets a remote buyer's round trip over REST beside the same over MQTT.
func BenchmarkREST(b *testing.B) {
	binary := build(b, "../cmd/agora-server")
	for _, load := range []struct{ buyers, trips int }{{1, 900}, {inFlight, roundTrips}} {
		b.Run(fmt.Sprint(load.buyers, "InFlight"), func(b *testing.B) {
			mqttWall, mqttCPU := roundTrip(b, binary, overMQTT, load.buyers, load.trips)
			restWall, restCPU := roundTrip(b, binary, overREST, load.buyers, load.trips)
			report(b, map[string]float64{
				"ms/mqtt": milliseconds(mqttWall), "ms/rest": milliseconds(restWall),
				"cpu-ms/mqtt": milliseconds(mqttCPU), "cpu-ms/rest": milliseconds(restCPU),
			})
		})
	}
}

// BenchmarkIdlePollers has sellers wait for mail that does not come: first in a quiet market, then while a buyer trades.
func BenchmarkIdlePollers(b *testing.B) {
	const quiet, trips = 10 * time.Second, 900
	binary := build(b, "../cmd/agora-server")
	for _, sellers := range []int{0, 200, 2000} {
		b.Run(fmt.Sprint(sellers), func(b *testing.B) {
			s := serve(b, binary, fair(b, "http://127.0.0.1:1", "", 1, `"remote": true`).Dir, "--message-rate=100000")
			ctx, stop := context.WithCancel(b.Context())
			var polling sync.WaitGroup
			defer polling.Wait()
			defer stop()
			for n := range sellers {
				_, err := call(ctx, s.client, http.MethodPost, s.agentURL(fmt.Sprint("idle", n))+"/messages", "", `{"id":"r","action":"REGISTER"}`)
				must(b, err)
			}
			for n := range sellers {
				polling.Go(func() {
					for ctx.Err() == nil {
						url := fmt.Sprintf("%s/inbox?wait=60&cursor=%d", s.agentURL(fmt.Sprint("idle", n)), sellers)
						_, _ = call(ctx, s.client, http.MethodGet, url, "", "")
					}
				})
			}
			time.Sleep(quiet / 2)
			start := s.cpu()
			time.Sleep(quiet)
			idle, ask := s.cpu()-start, overREST(b, s, buyerName(0), "")
			for trip := range trips {
				answer, err := ask(figQuery(trip))
				if !strings.Contains(answer, `"OFFER"`) {
					b.Fatal(answer, err)
				}
			}
			report(b, map[string]float64{
				"%core-idle": 100 * idle.Seconds() / quiet.Seconds(), "cpu-ms/trip": milliseconds(s.cpu()-start-idle) / trips,
				"MB": s.metric("process_resident_memory_bytes") / 1e6,
			})
		})
	}
}
