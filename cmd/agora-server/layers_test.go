package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agora/agora/"

// layers is the table of docs/design/architecture.md, with test helpers and scripts on top.
var layers = []string{
	"cmd/agora-server examples/shop scripts/play bench bench/host bench/landed internal/testing/agenttest " +
		"internal/testing/worktest internal/testing/mqtttest internal/testing/llmtest internal/testing/pgtest " +
		"internal/testing/codetest internal/testing/chaos",
	"internal/testing/porttest",
	"internal/lab",
	"internal/lab/outside",
	"internal/edge/httpapi internal/edge/mqttapi internal/edge/broker internal/edge/transcript internal/edge/join " +
		"internal/audit",
	"internal/edge/mcp",
	"internal/edge/mailbox internal/edge/webhook",
	"web internal/lab/outside/process internal/lab/generate internal/lab/magentic internal/lab/report internal/lab/replay",
	"executor",
	"internal/lab/score",
	"internal/runtime/evaluator",
	"internal/runtime/scheduler",
	"internal/market/accounting internal/market/exchange internal/runtime/metrics internal/runtime/duty",
	"internal/access internal/market/ledger internal/market/process internal/market/reputation internal/market/roster",
	"internal/store internal/config internal/mind/think",
	"internal/mind/sequence internal/compose",
	"internal/code/kernel internal/code/shell",
	"internal/code/sandbox",
	"engine configurations",
	"internal/market/conduct internal/mind/baseline internal/mind/reading",
	"agent",
	"internal/mind/basket internal/mind/reply internal/exact",
	"llm internal/linkage internal/pricelist internal/cost internal/mind/landed internal/market/auction",
	"agora",
	"internal/search",
	"internal/atomicfile internal/dirlock internal/profiling internal/tally",
	"internal/measure internal/gtin internal/timing internal/prose internal/expr internal/jsonfile internal/allot " +
		"internal/keyed internal/mind/tensor",
	"internal/mind/trader internal/market/action internal/ilp internal/spell internal/wording " +
		"internal/code/sandbox/launch schemas deploy",
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), name) })
}

func TestImportsPointDown(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, path := range paths[1:] {
			if imported, own := strings.CutPrefix(path, module); own && layerOf(imported) <= layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	}
}
