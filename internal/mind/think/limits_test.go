package think

import (
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
)

func TestASellersLimits(t *testing.T) {
	for _, c := range []struct {
		limits agent.Limits
		used   engine.Usage
		want   string
	}{
		{used: engine.Usage{Steps: 9_999, Tokens: 19_999_999}},
		{used: engine.Usage{Steps: 9_999, ToolCalls: 1}, want: "the limit of 10000 steps"},
		{used: engine.Usage{Tokens: 20_000_000}, want: "the limit of 20000000 tokens"},
		{agent.Limits{Steps: 20_000}, engine.Usage{Steps: 10_000}, ""},
		{agent.Limits{Steps: 2}, engine.Usage{Tokens: 20_000_000}, "the limit of 20000000 tokens"},
		{agent.Limits{Tokens: 5}, engine.Usage{Tokens: 5}, "the limit of 5 tokens"},
	} {
		seller := &agent.Definition{Mandate: agent.Mandate{Limits: c.limits}}
		if got := SellerLimit(seller, c.used); got != c.want {
			t.Errorf("%+v of %+v: got %q, want %q", c.used, c.limits, got, c.want)
		}
	}
}
