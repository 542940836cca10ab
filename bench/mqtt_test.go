//go:build linux

package bench

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"golang.org/x/sync/errgroup"
)

const inFlight, roundTrips = 100, 100

func figQuery(trip int) string {
	return fmt.Sprintf(`{"id":"q%d","action":"QUERY","targetAgent":"Moe","topic":"3 figs"}`, trip)
}

// listen connects a client that hands what comes on a topic to a function.
func listen(b *testing.B, broker, id, topic string, hear func(mqtt.Client, mqtt.Message)) mqtt.Client {
	options := mqtt.NewClientOptions().AddBroker(broker).SetClientID(id).SetProtocolVersion(4).SetAutoReconnect(false)
	options.SetLogger(slog.New(slog.DiscardHandler))
	client := mqtt.NewClient(options)
	await := func(token mqtt.Token) {
		token.Wait()
		must(b, token.Error())
	}
	await(client.Connect())
	b.Cleanup(func() { client.Disconnect(0) })
	await(client.Subscribe(topic, 1, hear))
	return client
}

// exchange has every buyer send QUERYs, each after the answer to the last, and returns the answers a second.
func exchange(b *testing.B, broker, root, expected string) float64 {
	var buyers errgroup.Group
	begin := make(chan struct{})
	for n := range inFlight {
		answers := make(chan []byte, roundTrips)
		client := listen(b, broker, root+buyerName(n), root+"/to/"+buyerName(n), func(_ mqtt.Client, m mqtt.Message) { answers <- m.Payload() })
		buyers.Go(func() error {
			<-begin
			for trip := range roundTrips {
				client.Publish(root+"/from/"+buyerName(n), 1, false, figQuery(trip))
				if answer := <-answers; !strings.Contains(string(answer), expected) {
					return fmt.Errorf("the answer is %s", answer)
				}
			}
			return nil
		})
	}
	start := time.Now()
	close(begin)
	must(b, buyers.Wait())
	return inFlight * roundTrips / time.Since(start).Seconds()
}

// BenchmarkMQTT sets the market beside a client that only echoes. Each has a fresh
// broker, since every subscription slows down all the others.
func BenchmarkMQTT(b *testing.B) {
	binary := build(b, "../cmd/agora-server")
	start := func() *server {
		return serve(b, binary, fair(b, "http://127.0.0.1:1", "", inFlight, `"remote": true`).Dir)
	}
	s := start()
	listen(b, s.mqtt, "echo", "bare/from/+", func(c mqtt.Client, m mqtt.Message) {
		go c.Publish(strings.Replace(m.Topic(), "/from/", "/to/", 1), 1, false, m.Payload())
	})
	bare := exchange(b, s.mqtt, "bare", `"QUERY"`)
	s.stop()
	s = start()
	market := exchange(b, s.mqtt, "agora/v1/fair", `"OFFER"`)
	s.stop()
	s = start()
	listen(b, s.mqtt, "viewer", "agora/v1/fair/events", func(mqtt.Client, mqtt.Message) {})
	watched := exchange(b, s.mqtt, "agora/v1/fair", `"OFFER"`)
	report(b, map[string]float64{"bare/s": bare, "market/s": market, "%": 100 * market / bare, "watched/s": watched})
}
