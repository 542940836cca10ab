package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/exact"
)

// Unlisted names the goals that no seller in the directory lists, each with the nearest listed names.
func (t *Turn) Unlisted(goals []agora.Goal) []string { return exact.Unlisted(goals, t.Directory()) }

// explainUnlisted adds to the reason of a finished conversation what only the directory knows of its open goals.
func (t *Turn) explainUnlisted(c *engine.Conversation) {
	var open []agora.Goal
	for i, met := range c.Met {
		if !met {
			open = append(open, c.Mandate.Goals[i])
		}
	}
	if len(open) == 0 {
		return
	}
	for _, note := range t.Unlisted(open) {
		c.Reason += "; " + note
	}
}
