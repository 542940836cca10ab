package executor_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// The file holds SmolLM3-3B's replies through Ollama, as it wrote them: a list for each mission.
func TestRealRepliesMeetHeraklionsGoals(t *testing.T) {
	data, err := os.ReadFile("testdata/smollm3-heraklion.json")
	check(t, err)
	var missions [][]string
	check(t, json.Unmarshal(data, &missions))
	for _, texts := range missions {
		var replies []llmtest.Reply
		for _, text := range texts {
			replies = append(replies, llmtest.Reply{Content: text})
		}
		w, server := withModel(t, llmtest.Script(replies...))
		summary := open(t, w.With(modelsFile(server, `"replyMode": "schema"`))).run()
		expect(t, summary, "success finished 19.50")
		equal(t, "calls", summary.Calls, len(texts))
		for _, request := range server.Requests() {
			for _, unused := range []string{`"tags"`, `\"items\"`, "one receipt"} {
				equal(t, unused+" in a request", strings.Contains(request.Body, unused), false)
			}
		}
	}
}

func TestAModelWithHiddenGoalsCanFindABundleFromATaggedSeller(t *testing.T) {
	w, server := withModel(t, llmtest.Script(
		plan(`{"action": "QUERY", "targetAgent": "*", "items": [{"item": "tea"}, {"item": "jam"}], "tags": ["Fair Trade"]}`),
		plan(`{"action": "BUY", "offerId": "o1"}`),
	))
	const catalog = `"catalog": [{"item": "tea", "price": 2}, {"item": "jam", "price": 3}]`
	w.With(modelsFile(server, `"replyMode": "schema"`)).With(worktest.Files{
		"heraklion/agents/Fay.JSON": `{"tags": ["Fair Trade", "Late Hours"], ` + catalog + `}`,
		"heraklion/agents/Gus.JSON": `{` + catalog + `}`,
	}).Set(xenosFile, `{"mandate": "score", "task": "Tea and jam from one fair trade shop.",
		"goals": [{"allOf": [{"item": "tea"}, {"item": "jam"}], "sellerTags": ["Fair Trade"]}]}`)
	expect(t, open(t, w).run(), "success finished 5.00")
	asked := server.Requests()
	contains(t, asked[0].Prompt, "one receipt", `mentions: "jam", "tea".`, `mentions: "Fair Trade".`)
	_, schema, _ := strings.Cut(asked[0].Body, `"response_format"`)
	contains(t, schema, `"tags"`, `"Late Hours"`)
	contains(t, asked[1].Prompt, `for 5.00 (final price). The seller has the tags "Fair Trade", "Late Hours".`)
}
