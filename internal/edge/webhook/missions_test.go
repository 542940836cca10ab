package webhook

import (
	"fmt"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAnOwnerIsToldOfGoalsToConfirmAndOfATaskThatIsUnclear(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: `{"goals": [{"item": "rope"}]}`}))
	reader := func(keys string) string {
		return `{"owner": "Ralph", "model": "mock", "planner": "builtin", "budget": 50, ` + keys + `}`
	}
	ralph, chat := receive(t), receive(t)
	s := start(t, depot(t,
		ralph.as("ralph", `"events": "mission"`, `"owner": "Ralph"`),
		chat.as("chat", `"events": "mission.unconfirmed"`, `"format": "slack"`),
	).With(worktest.Files{
		"models.JSON":          fmt.Sprintf(`{"mock": {"provider": "openai", "model": "m", "baseUrl": %q}}`, model.URL),
		"depot/agents/Di.JSON": reader(`"task": "Get 2 ropes.", "confirmGoals": true`),
		"depot/agents/Ed.JSON": reader(`"task": "Get a few ropes."`),
	}), setup{})
	for _, buyer := range []string{"Di", "Di", "Ed"} {
		_, err := s.executor.Run(t.Context(), buyer, "depot")
		must(t, err)
	}
	s.await("ralph", drained)
	equal(t, "events", ralph.types(), "mission.unconfirmed Ralph, mission.finished Ralph")
	message := slackOf(t, chat.next().body)
	equal(t, "headline", message.Blocks[0].Text.Text, "Di (for Ralph) has read its task, and needs its goals confirmed.")
	contains(t, message.Blocks[1].Text.Text, "2 × rope")
}
