package store

import "time"

// Poller is an agent that has used HTTP since it was last heard over MQTT.
type Poller struct {
	// Sends says that its last message came over HTTP. SentAfter is the end of the outbox once that was taken.
	Sends     bool
	SentAfter int64
	// ReadThrough is the highest cursor with which it has asked for its mail.
	ReadThrough int64
	// OnlineUntil is the real time by which it is expected to poll again, or zero if it never has.
	OnlineUntil time.Time
}

// Pollers are the agents that fetch their mail.
type Pollers struct{ table }

// Get returns what is known of an agent's use of HTTP.
func (t Pollers) Get(agent string) (p Poller, found bool) {
	found = !t.knownEmpty("pollers") && t.One([]any{&p.Sends, &p.SentAfter, &p.ReadThrough, timeColumn{&p.OnlineUntil}},
		`SELECT sends, sent_after, read_through, online_until FROM pollers WHERE agora = $1 AND agent = $2`,
		t.agora, agent)
	return p, found
}

// Save adds or replaces a poller.
func (t Pollers) Save(agent string, p Poller) {
	t.Exec(`INSERT INTO pollers (agora, agent, sends, sent_after, read_through, online_until)
		VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (agora, agent) DO UPDATE SET sends = excluded.sends, sent_after = excluded.sent_after,
			read_through = excluded.read_through, online_until = excluded.online_until`,
		t.agora, agent, p.Sends, p.SentAfter, p.ReadThrough, Micros(p.OnlineUntil))
}

// Delete forgets a poller.
func (t Pollers) Delete(agent string) {
	t.Exec(`DELETE FROM pollers WHERE agora = $1 AND agent = $2`, t.agora, agent)
}
