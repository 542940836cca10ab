// Package mqtttest plays remote agents and viewers over real MQTT connections, and
// starts Mosquitto, for tests.
package mqtttest

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

const (
	// Timeout is how long anything is waited for. Only a failing test takes that long.
	Timeout = 30 * time.Second
	// backlog is how many messages a test may leave unread.
	backlog = 1 << 14
	// refused is the return code of a subscription that is not granted.
	refused = 0x80
)

// Client is one connection. It does not reconnect, and closes when the test ends.
// Its methods fail the test, so call them on the test's goroutine.
type Client struct {
	t        testing.TB
	topic    string
	paho     mqtt.Client
	conn     net.Conn
	received chan []byte
	lost     chan struct{}
}

// Subscribe connects to a broker, given as host:port or a URL, and returns once it is subscribed.
func Subscribe(t testing.TB, broker, topic string, options ...Option) *Client {
	t.Helper()
	c, err := Connect(t, broker, options...)
	if err != nil {
		t.Fatalf("the client of %s cannot connect: %v", topic, err)
	}
	if !c.Listen(topic) {
		t.Fatalf("the broker refuses a subscription to %s", topic)
	}
	return c
}

// Connect connects to a broker, given as host:port or a URL, and subscribes to nothing.
func Connect(t testing.TB, broker string, options ...Option) (*Client, error) {
	c := &Client{t: t, topic: "no topic", received: make(chan []byte, backlog), lost: make(chan struct{})}
	settings := mqtt.NewClientOptions().AddBroker(broker).SetProtocolVersion(4).SetClientID(rand.Text()).
		SetAutoReconnect(false).SetCustomOpenConnectionFn(c.open).SetDefaultPublishHandler(c.keep).
		SetConnectionLostHandler(func(mqtt.Client, error) { close(c.lost) })
	settings.SetLogger(slog.New(slog.DiscardHandler))
	for _, option := range options {
		option(settings)
	}
	c.paho = mqtt.NewClient(settings)
	t.Cleanup(c.Close)
	return c, outcome(c.paho.Connect())
}

func (c *Client) open(broker *url.URL, o mqtt.ClientOptions) (conn net.Conn, err error) {
	dialer := &net.Dialer{Timeout: Timeout}
	switch broker.Scheme {
	case "ws", "wss":
		conn, err = mqtt.NewWebsocket(broker.String(), o.TLSConfig, Timeout, nil, nil)
	case "mqtts", "ssl", "tls":
		conn, err = tls.DialWithDialer(dialer, "tcp", broker.Host, o.TLSConfig)
	default:
		conn, err = dialer.Dial("tcp", broker.Host)
	}
	c.conn = conn
	return conn, err
}

func (c *Client) keep(_ mqtt.Client, m mqtt.Message) { c.received <- m.Payload() }

// Listen adds a subscription, and reports whether the broker has granted it.
func (c *Client) Listen(topic string) bool {
	c.t.Helper()
	c.topic = topic
	token := c.paho.Subscribe(topic, 1, nil)
	c.await("subscribe", token)
	return token.(*mqtt.SubscribeToken).Result()[topic] != refused
}

// Publish returns once the broker has acknowledged all messages, which are sent at once.
func (c *Client) Publish(topic string, payloads ...string) {
	c.t.Helper()
	tokens := make([]mqtt.Token, len(payloads))
	for i, payload := range payloads {
		tokens[i] = c.paho.Publish(topic, 1, false, payload)
	}
	for _, token := range tokens {
		c.await("publish", token)
	}
}

// Post publishes without waiting. Its result reports whether the broker has acknowledged by now.
func (c *Client) Post(topic, payload string) (acknowledged func() bool) {
	token := c.paho.Publish(topic, 1, false, payload)
	return func() bool { return token.WaitTimeout(time.Millisecond) && token.Error() == nil }
}

// Retain publishes a retained message.
func (c *Client) Retain(topic, payload string) {
	c.t.Helper()
	c.await("publish", c.paho.Publish(topic, 1, true, payload))
}

// Receive waits for the next payload.
func (c *Client) Receive() []byte {
	c.t.Helper()
	select {
	case payload := <-c.received:
		return payload
	case <-time.After(Timeout):
		c.t.Fatalf("nothing arrived on %s", c.topic)
		return nil
	}
}

// ExpectDrop waits for the broker to end the connection.
func (c *Client) ExpectDrop() {
	c.t.Helper()
	select {
	case <-c.lost:
	case <-time.After(Timeout):
		c.t.Fatalf("the client of %s is still connected", c.topic)
	}
}

// Close disconnects in good order, which discards the will.
func (c *Client) Close() { c.paho.Disconnect(1000) }

// Vanish cuts the connection, as a crash would.
func (c *Client) Vanish() { _ = c.conn.Close() }

func (c *Client) await(what string, token mqtt.Token) {
	c.t.Helper()
	if err := outcome(token); err != nil {
		c.t.Fatalf("the client of %s cannot %s: %v", c.topic, what, err)
	}
}

func outcome(token mqtt.Token) error {
	if !token.WaitTimeout(Timeout) {
		return errors.New("the broker does not answer")
	}
	return token.Error()
}
