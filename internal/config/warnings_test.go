package config

import (
	"strings"
	"testing"
)

func TestADollarBeforeAKnownPlaceholderIsWarnedOf(t *testing.T) {
	a := sound(t, files{
		"models.JSON":  someModels,
		"m/agora.JSON": `{"state": {"season": "May"}, "prompt": "${app:season}, ${app:year}, ${size?}"}`,
		"m/agents/A.JSON": `{"model": "local", "state": {"size": {"eu": 40}}, "system": {"file": "a.md"},
			"task": "${budget} or ${budget}, not {budget}, $ {spent}, ${{spent}}, ${HOME} or ${1 + 2}"}`,
		"m/agents/B.JSON": `{"model": "local", "task": "${size}", "system": {"text": "${budget}", "injectState": false}}`,
		"m/a.md":          "Size ${size.eu}",
		"m/states.JSON": `{"initial": "entering", "states": [
			{"name": "entering", "prompt": "${step}"}, "waiting-for-offers", "success", "failure"]}`,
	})
	var got []string
	for _, warning := range a.PromptWarnings() {
		start, _, _ := strings.Cut(strings.TrimPrefix(warning, "configurations/m/"), " reaches")
		got = append(got, start)
	}
	expectEqual(t, got, []string{
		"agents/A.JSON:1: in a.md: ${size.eu}", "agents/A.JSON:2: ${budget}",
		"agora.JSON:1: ${app:season}", "agora.JSON:1: ${size?}", "states.JSON:2: ${step}",
	})
}
