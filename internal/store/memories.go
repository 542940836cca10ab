package store

import "encoding/json"

// Memories hold what built-in traders have learnt, with one row for all who trade in one place.
type Memories struct{ table }

// Load fills a map from agents' ids to their memories. If the row is missing or damaged, they learn anew.
func (t Memories) Load(topic string, byAgent any) {
	var body []byte
	if t.One([]any{&body}, `SELECT body FROM memories WHERE agora = $1 AND topic = $2`, t.agora, topic) {
		_ = json.Unmarshal(body, byAgent)
	}
}

// Save replaces what Load reads.
func (t Memories) Save(topic string, byAgent any) {
	t.Exec(`INSERT INTO memories (agora, topic, body) VALUES ($1, $2, $3)
		ON CONFLICT (agora, topic) DO UPDATE SET body = excluded.body`, t.agora, topic, t.Encode(byAgent))
}
