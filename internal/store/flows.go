package store

import (
	"encoding/json"

	"github.com/agora/agora/engine"
)

// Flows are the state flows that conversations began with.
type Flows struct{ table }

// Save keeps a flow for the conversations that follow it.
func (t Flows) Save(flow *engine.Flow) {
	t.Exec(`INSERT INTO flows (id, body) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING`, flow.ID(), t.Encode(flow.Spec()))
}

// Get returns a flow that was saved.
func (t Flows) Get(id string) (spec engine.FlowSpec, found bool) {
	found = t.One([]any{jsonColumn{&spec}}, `SELECT body FROM flows WHERE id = $1`, id)
	return spec, found
}

// Has reports whether the flow that a conversation follows, if any, can be read.
func (t Flows) Has(c *engine.Conversation) bool {
	var body []byte
	return c.FlowID == "" || t.One([]any{&body}, `SELECT body FROM flows WHERE id = $1`, c.FlowID) && json.Valid(body)
}
