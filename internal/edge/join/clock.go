package join

import (
	"cmp"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// clock tells market time from the market's last word on it.
type clock struct {
	rules agora.Rules
	// told is that market time, and toldAt the real time at which it came.
	told, toldAt time.Time
}

func (c *clock) set(now time.Time) {
	if !now.IsZero() {
		c.told, c.toldAt = now, time.Now()
	}
}

func (c *clock) now() time.Time {
	switch {
	case c.rules.Simulated():
		return cmp.Or(c.told, c.rules.Start).In(c.rules.Zone)
	case c.told.IsZero():
		return time.Now().In(c.rules.Zone)
	}
	return c.told.Add(time.Since(c.toldAt)).In(c.rules.Zone)
}

func (c *clock) moment() engine.Moment {
	return engine.Moment{Rules: c.rules, Now: c.now(), Wall: time.Now()}
}
