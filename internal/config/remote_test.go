package config_test

import (
	"testing"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestABuyerThatIsPlayedAsRemoteKeepsTheMandateOfItsFile(t *testing.T) {
	w := worktest.New(t, worktest.Files{
		"models.JSON":          `{"small": {"provider": "ollama", "model": "small"}}`,
		"fair/agora.JSON":      `{}`,
		"fair/agents/Ann.JSON": `{"model": "small", "budget": 1, "goals": ["tea"]}`,
		"fair/agents/Bo.JSON":  `{"budget": 1, "goals": ["tea"]}`,
	})
	workspace, err := config.LoadWithRemote(w.Dir, "", func(_, _ string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	fair, _ := workspace.Agora("fair")
	if len(fair.Problems) > 0 || len(fair.Agents) != 2 {
		t.Fatalf("%d agents, and the problems %v", len(fair.Agents), fair.Problems)
	}
	for _, who := range fair.Agents {
		if !who.Remote || who.Mandate.Strict != (who.Name == "Ann") {
			t.Errorf("%s: remote is %t, and strict %t", who.Name, who.Remote, who.Mandate.Strict)
		}
	}
}
