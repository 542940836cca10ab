package mqtttest

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
)

// Topic returns an agent's "from", "to" or "presence" topic.
func Topic(agoraID, channel, agentID string) string {
	return "agora/v1/" + agoraID + "/" + channel + "/" + agentID
}

// Agent is a remote agent's client.
type Agent struct {
	*Client
	from string
}

// Dial connects an agent to a broker, given as host:port or a URL, and returns once
// it listens. All that the agent gets must fit the published schema, read or not.
func Dial(t testing.TB, broker, agoraID, agentID string, options ...Option) *Agent {
	t.Helper()
	a := &Agent{Subscribe(t, broker, Topic(agoraID, "to", agentID), options...), Topic(agoraID, "from", agentID)}
	t.Cleanup(func() {
		for len(a.received) > 0 {
			a.Receive()
		}
	})
	return a
}

// Receive waits for the next payload.
func (a *Agent) Receive() []byte {
	a.t.Helper()
	payload := a.Client.Receive()
	if err := CheckOutgoing(payload); err != nil {
		a.t.Errorf("%s got %.500s: %v", a.topic, payload, err)
	}
	return payload
}

// Send publishes payloads on the agent's "from" topic.
func (a *Agent) Send(payloads ...string) {
	a.t.Helper()
	a.Publish(a.from, payloads...)
}

// Sendf sends a formatted payload.
func (a *Agent) Sendf(format string, args ...any) {
	a.t.Helper()
	a.Send(fmt.Sprintf(format, args...))
}

// Next waits for the next message to the agent.
func (a *Agent) Next() (m agora.Message) {
	a.t.Helper()
	payload := a.Receive()
	if err := json.Unmarshal(payload, &m); err != nil {
		a.t.Fatalf("%s got %s: %v", a.topic, payload, err)
	}
	return m
}

// Expect waits for the next message, which must have an action.
func (a *Agent) Expect(action agora.Action) agora.Message {
	a.t.Helper()
	m := a.Next()
	if m.Action != action {
		a.t.Fatalf("%s got %+v, want %s", a.topic, m, action)
	}
	return m
}

// ExpectError waits for the next message, which must be an ERROR with a code.
func (a *Agent) ExpectError(code agora.Code) agora.Message {
	a.t.Helper()
	m := a.Expect(agora.ActionError)
	if m.Code != code {
		a.t.Fatalf("%s got the error %s (%s), want %s", a.topic, m.Code, m.Text, code)
	}
	return m
}
