package store

import "github.com/agora/agora/engine"

// PastMissions are the conversations of periods that are over. They take no more steps.
type PastMissions struct{ table }

// Retire makes room for an agent's next conversation. Unlike Conversations.Delete, it keeps this one's record.
func (t PastMissions) Retire(c *engine.Conversation) {
	summary := c.Summary()
	summary.Offers = nil
	t.Save(summary)
	t.books.Conversations.remove(c)
}

// Save adds or replaces a summary.
func (t PastMissions) Save(summary engine.Summary) {
	t.Exec(`INSERT INTO past_missions (agora, mission, body) VALUES ($1, $2, $3)
		ON CONFLICT (agora, mission) DO UPDATE SET body = excluded.body`, t.agora, summary.Mission, t.Encode(summary))
}

// Get returns a mission's summary, unless it is missing or cannot be read.
func (t PastMissions) Get(mission int64) (summary engine.Summary, found bool) {
	var body []byte
	found = t.One([]any{&body}, `SELECT body FROM past_missions WHERE agora = $1 AND mission = $2`, t.agora, mission)
	return summary, found && jsonColumn{&summary}.Scan(body) == nil
}

// Numbers returns those of the missions, oldest first.
func (t PastMissions) Numbers() (missions []int64) {
	var mission int64
	t.Each([]any{&mission}, func() { missions = append(missions, mission) },
		`SELECT mission FROM past_missions WHERE agora = $1 ORDER BY mission`, t.agora)
	return missions
}

// Entries returns all of a mission's.
func (t PastMissions) Entries(mission int64) []engine.Entry {
	var lines []string
	t.books.Entries.each(mission, func(line []byte) bool {
		lines = append(lines, string(line))
		return true
	})
	return decodeLines[engine.Entry](t.Tx, lines)
}
