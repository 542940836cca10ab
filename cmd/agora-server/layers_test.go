package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agora/agora/"

// layers is the table of docs/architecture.md, with test helpers and scripts on top.
var layers = []string{
	"cmd/agora-server examples/shop scripts/play bench bench/host internal/worktest internal/mqtttest internal/llmtest internal/pgtest internal/codetest internal/chaos",
	"internal/httpapi internal/mqttapi internal/broker internal/transcript internal/join internal/lab internal/audit",
	"web internal/magentic internal/report internal/replay",
	"internal/score",
	"executor",
	"internal/access internal/exchange internal/metrics internal/duty",
	"internal/store internal/config internal/think",
	"internal/sequence",
	"internal/kernel internal/shell",
	"internal/sandbox",
	"engine configurations",
	"agent",
	"internal/basket internal/reply internal/exact",
	"llm",
	"agora",
	"internal/search",
	"internal/tally",
	"internal/prose internal/expr internal/jsonfile internal/allot internal/keyed internal/tensor",
	"internal/ilp internal/spell internal/timing internal/wording internal/sandbox/launch schemas",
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
