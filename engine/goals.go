package engine

import (
	"fmt"
	"strings"

	"github.com/agora/agora/agora"
)

// countGoals works out which goals the accepted goods meet.
func (c *Conversation) countGoals() {
	count := agora.NewTally(c.Mandate.Goals, c.Accepted()).Count()
	c.Met, c.MetIsBound = count.Met, !count.Exact
}

func (c *Conversation) goalReport() string {
	switch {
	case len(c.Met) == 0:
		return "there are no goals"
	case c.allMet() && len(c.Met) == 1:
		return "the goal is met"
	case c.allMet():
		return fmt.Sprintf("all %d goals met", len(c.Met))
	case c.MetIsBound:
		return fmt.Sprintf("at least %d of %d goals met; too many of them compete for the same goods to count exactly",
			agora.CountMet(c.Met), len(c.Met))
	}
	var open []string
	for i, goal := range c.Mandate.Goals {
		if !c.Met[i] {
			open = append(open, goal.String())
		}
	}
	return fmt.Sprintf("%d of %d goals met, missing: %s", agora.CountMet(c.Met), len(c.Met), strings.Join(open, "; "))
}
