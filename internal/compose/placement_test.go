package compose

import (
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

func TestAnAgentStaysOnTheServerIfAContainerWouldChangeItsResult(t *testing.T) {
	day := time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)
	rival := []*agent.Definition{{Role: agent.Buyer}}
	race := Setting{Rules: agora.Rules{Start: day}, Agents: rival}
	for name, c := range map[string]struct {
		setting Setting
		change  func(*agent.Definition)
		want    string
	}{
		"a plain buyer":  {race, func(*agent.Definition) {}, ""},
		"a seller":       {race, func(d *agent.Definition) { *d = *sellers("Moe")[0] }, ""},
		"auctions":       {Setting{HasAuctions: true}, func(d *agent.Definition) { d.Role = agent.Seller }, "auctions"},
		"only a task":    {race, func(d *agent.Definition) { d.Mandate.Goals = nil }, `"goals"`},
		"few steps":      {race, func(d *agent.Definition) { d.Mandate.Limits.Steps = 20 }, "limits.steps"},
		"many steps":     {race, func(d *agent.Definition) { d.Mandate.Limits.Steps = 1000 }, ""},
		"a deadline":     {race, func(d *agent.Definition) { d.Mandate.Deadline = day }, "deadline"},
		"a real clock":   {Setting{Agents: rival}, func(d *agent.Definition) { d.Mandate.Deadline = day }, ""},
		"the only buyer": {Setting{Rules: race.Rules}, func(d *agent.Definition) { d.Mandate.Deadline = day }, ""},
	} {
		who := &agent.Definition{Role: agent.Buyer, Mandate: agent.Mandate{
			Budget: new(agora.Budget), Goals: make([]agora.Goal, 1), Limits: agent.Limits{Steps: agent.DefaultSteps},
		}}
		c.change(who)
		c.setting.Agents = append([]*agent.Definition{who}, c.setting.Agents...)
		got := c.setting.WhyHosted(who)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
