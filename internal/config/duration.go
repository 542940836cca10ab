package config

import (
	"errors"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/timing"
)

// duration reads a number of seconds or text such as "5s" and "1d12h", or
// returns the fallback.
func (v value) duration(fallback time.Duration) time.Duration {
	written, ok := v.figure(timing.Expected)
	if !ok {
		return fallback
	}
	length, err := timing.Parse(written)
	if errors.Is(err, timing.ErrNegative) || err == nil && length == 0 {
		err = errors.New("a duration must be positive")
	}
	if !v.check(err) {
		return fallback
	}
	return length
}

// leadTime returns nil if there is none. A blank one counts as none, as files made from tables have it.
func (v value) leadTime() *agora.LeadTime {
	written, ok := v.figure(`a lead time such as "2d" or "36h"`)
	if !ok || written == "" {
		return nil
	}
	lead := new(agora.LeadTime)
	if !v.check(lead.UnmarshalText([]byte(written))) {
		return nil
	}
	return lead
}
