package store

import "time"

// Schedule answers what an agora's conversations wait for, from columns that are derived from their state.
type Schedule struct{ table }

// AnyBusy reports whether a conversation waits for a model or a seller.
func (t Schedule) AnyBusy() bool { return t.anyHas("busy") }

// AnyFaulted reports whether a conversation is paused by a transient error.
func (t Schedule) AnyFaulted() bool { return t.anyHas("faulted") }

// AnySleeping reports whether a conversation that was asked to go on waits for a market time.
func (t Schedule) AnySleeping() bool { return t.anyHas("pulls") }

func (t Schedule) anyHas(flag string) bool {
	return t.exists(`SELECT 1 FROM conversations WHERE agora = $1 AND `+flag, t.agora)
}

// NextWake returns the earliest timer in market time, or the zero time.
func (t Schedule) NextWake() time.Time { return t.earliest("wake_at") }

// NextReplyBy returns the earliest end of a replyTimeout, or the zero time.
func (t Schedule) NextReplyBy() time.Time { return t.earliest("reply_by") }

func (t Schedule) earliest(column string) (at time.Time) {
	t.One([]any{timeColumn{&at}},
		`SELECT MIN(`+column+`) FROM conversations WHERE agora = $1 AND `+column+` IS NOT NULL`, t.agora)
	return at
}

// Due returns the agents that have a timer at or before a market time or a real time, in the order of their ids.
// Of each kind of timer it takes up to limit, the earliest first.
func (t Schedule) Due(now, wall time.Time, limit int64) []string {
	return t.agents(`SELECT agent FROM
		(SELECT agent FROM conversations WHERE agora = $1 AND wake_at <= $2 ORDER BY wake_at LIMIT $4) AS waking
		UNION SELECT agent FROM
		(SELECT agent FROM conversations WHERE agora = $1 AND reply_by <= $3 ORDER BY reply_by LIMIT $4) AS overdue
		ORDER BY agent`, t.agora, now.UnixMicro(), wall.UnixMicro(), limit)
}
