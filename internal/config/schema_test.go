package config

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// placeOfKind says where a document of each schema goes in the configurations folder.
var placeOfKind = map[string]string{
	"agora":      "m/agora.JSON",
	"states":     "m/states.JSON",
	"agent":      "m/agents/A.JSON",
	"models":     "models.JSON",
	"experiment": "grid.JSON",
}

// loader returns what reads a document, in a workspace that is otherwise sound.
func loader(t *testing.T, kind string) (problemsOf func(document string) string) {
	t.Helper()
	source := fstest.MapFS{"models.JSON": {Data: []byte(someModels)}, "m/p.md": {Data: []byte("Be brief.")}}
	grid := filepath.Join(t.TempDir(), placeOfKind[kind])
	return func(document string) string {
		source[placeOfKind[kind]] = &fstest.MapFile{Data: []byte(document)}
		w := &Workspace{Embedded: true, Source: source}
		w.read()
		if kind == "experiment" {
			must(t, os.WriteFile(grid, []byte(document), 0o644))
			if _, err := w.ReadExperiment(grid); err != nil {
				return err.Error()
			}
		}
		return w.Problems().Error()
	}
}

func decoded(t *testing.T, data []byte) any {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	return document
}

// compiledSchemas returns them by their paths in a workspace.
func compiledSchemas(t *testing.T) map[string]*jsonschema.Schema {
	t.Helper()
	const base = "file:///workspace/"
	compiler, compiled := jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
	for name, data := range Schemas() {
		must(t, compiler.AddResource(base+name, decoded(t, data)))
	}
	for name := range Schemas() {
		compiled[name] = compiler.MustCompile(base + name)
	}
	return compiled
}

func schemaPath(kind string) string { return schemasDir + "/" + kind + ".schema.json" }

func TestEveryExampleFitsTheSchemaThatItNames(t *testing.T) {
	examples, err := ExampleFiles()
	must(t, err)
	schemas, checked := compiledSchemas(t), map[*jsonschema.Schema]bool{}
	for name, data := range examples {
		if path.Ext(name) != extension {
			continue
		}
		document := decoded(t, data)
		pointer, _ := document.(map[string]any)[schemaKey].(string)
		schema := schemas[path.Join(path.Dir(name), pointer)]
		checked[schema] = true
		if schema == nil {
			t.Errorf("%s points to no schema: %q", name, pointer)
		} else if err := schema.Validate(document); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	expectEqual(t, len(checked), len(placeOfKind))
	remote, err := os.ReadFile("../../examples/Eleni.JSON")
	must(t, err)
	must(t, schemas[schemaPath("agent")].Validate(decoded(t, remote)))
}

// closedObjects adds the properties of each object that allows no others, by its place.
func closedObjects(place string, node any, found map[string]map[string]any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			closedObjects(place, item, found)
		}
	case map[string]any:
		if node["additionalProperties"] == false {
			found[place] = node["properties"].(map[string]any)
		}
		for key, child := range node {
			if slices.Contains([]string{"$defs", "properties", "anyOf"}, key) {
				closedObjects(place, child, found)
			} else {
				closedObjects(place+"."+key, child, found)
			}
		}
	}
}

// The loader lists the keys that it knows where it meets one that is like none of them.
func TestSchemasDescribeExactlyTheKeysThatTheLoaderKnows(t *testing.T) {
	state := func(keys string) string { return `{"states": [{` + keys + `}]}` }
	probes := map[string]string{
		"agora": `{?}`, "agora.clock": `{"clock": {?}}`, "common.instruction": `{"prompt": {?}}`,
		"agent":           `{?}`,
		"agent.limits":    `{"limits": {?}}`,
		"agent.goal":      `{"goals": [{?}]}`,
		"agent.pricing":   `{"pricing": {?}}`,
		"agora.webhook":   `{"webhooks": [{?}]}`,
		"agora.periods":   `{"periods": {?}}`,
		"agent.priceList": `{"catalog": {?}}`,
		"agent.conduct":   `{"role": "seller", "conduct": {?}}`,
		"agent.ware":      `{"catalog": [{?}]}`, "agent.restock": `{"catalog": [{"restock": {?}}]}`,
		"agent.tier": `{"catalog": [{"tiers": [{?}]}]}`, "agent.shipping": `{"shipping": {?}}`,
		"states": `{?}`, "states.state": state(`?`), "states.transition": `{"transitions": [{?}]}`,
		"states.callback": state(`"on_exit": {?}`), "states.computation": state(`"on_exit": {"compute": {?}}`),
		"states.selector": state(`"on_exit": {"compute": {"value_selectors": {?}}}`),
		"models.model":    `{"a": {?}}`, "experiment": `{?}`,

		"agora.owners.additionalProperties": `{"owners": {"a": {?}}}`,
		"agora.auctions.items":              `{"auctions": [{?}]}`,
	}
	objects := map[string]map[string]any{}
	for _, kind := range append(slices.Collect(maps.Keys(placeOfKind)), "common") {
		closedObjects(kind, decoded(t, Schemas()[schemaPath(kind)]), objects)
	}
	expectEqual(t, slices.Sorted(maps.Keys(objects)), slices.Sorted(maps.Keys(probes)))
	for place, properties := range objects {
		t.Run(place, func(t *testing.T) {
			kind, _, _ := strings.Cut(strings.Replace(place, "common", "agora", 1), ".")
			problems := loader(t, kind)(strings.Replace(probes[place], "?", `"zzz": 1`, 1))
			_, known, _ := strings.Cut(problems, `unknown key "zzz"; expected one of `)
			known, _, _ = strings.Cut(known, "\n")
			for key, property := range properties {
				if property.(map[string]any)["description"] == nil {
					t.Errorf("%s has no description", key)
				}
			}
			delete(properties, schemaKey)
			expectEqual(t, slices.Sorted(maps.Keys(properties)), slices.Sorted(strings.SplitSeq(known, ", ")))
		})
	}
}

type verdict struct {
	kind, document string
	good           bool
}

func verdicts(t *testing.T) (all []verdict) {
	t.Helper()
	data, err := os.ReadFile("testdata/verdicts.json")
	must(t, err)
	// A case is the keys that it adds to its group's frame, at "@": 0.
	var groups []struct {
		Kind      string
		Frame     json.RawMessage
		Good, Bad []json.RawMessage
	}
	must(t, json.Unmarshal(data, &groups))
	for _, group := range groups {
		for i, keys := range slices.Concat(group.Good, group.Bad) {
			document := string(keys)
			if group.Frame != nil {
				document = strings.Replace(string(group.Frame), `"@": 0`, document[1:len(document)-1], 1)
			}
			all = append(all, verdict{group.Kind, document, i < len(group.Good)})
		}
	}
	return all
}

func TestSchemasAndLoaderGiveTheSameVerdicts(t *testing.T) {
	schemas := compiledSchemas(t)
	for _, c := range verdicts(t) {
		problems := loader(t, c.kind)(c.document)
		complaint := schemas[schemaPath(c.kind)].Validate(decoded(t, []byte(c.document)))
		if (problems == "") != c.good || (complaint == nil) != c.good {
			t.Errorf("%s, which is good: %t\nthe loader: %s\nthe schema: %v", c.document, c.good, problems, complaint)
		}
	}
}

// typedValues are what people put where a number, a word or a list belongs.
var typedValues = strings.Split(
	`null|true|0|1|3.0|1e3|-1|0.5|""|" "|"3"|" 3 "|"3.0"|"03"|"1e3"|"0.5"|"2,50"|"20 USD"|"２０"|"20\u00a0$"|`+
		`"5s"|"1.5 h"|"tea"|" Tea "|"Κυρία Ελένη"|"unlimited"|"25 may 2024"|"$now"|"1 + 1"|"*"|"HTTP://a"|[]|["tea"]|[1]|{}`,
	"|")

// eachPlace calls visit with a setter for each value in a document, which it then restores.
func eachPlace(node any, visit func(old any, set func(any))) {
	at := func(old any, set func(any)) {
		visit(old, set)
		set(old)
		eachPlace(old, visit)
	}
	switch node := node.(type) {
	case []any:
		for i, item := range node {
			at(item, func(v any) { node[i] = v })
		}
	case map[string]any:
		for key, item := range node {
			at(item, func(v any) { node[key] = v })
		}
	}
}

// A schema may be the more lenient, but an editor must not mark what works.
func TestSchemasTakeAllThatTheLoaderTakes(t *testing.T) {
	schemas := compiledSchemas(t)
	for _, c := range verdicts(t) {
		if !c.good {
			continue
		}
		document, problemsOf := decoded(t, []byte(c.document)), loader(t, c.kind)
		eachPlace(document, func(old any, set func(any)) {
			values := slices.Clone(typedValues)
			if text, ok := old.(string); ok {
				values = append(values, strconv.Quote(strings.ToUpper(text)), strconv.Quote(" "+text+" "))
			}
			for _, typed := range values {
				set(decoded(t, []byte(typed)))
				if complaint := schemas[schemaPath(c.kind)].Validate(document); complaint != nil {
					data, err := json.Marshal(document)
					must(t, err)
					if problemsOf(string(data)) == "" {
						t.Errorf("only the schema refuses %s: %v", data, complaint)
					}
				}
			}
		})
	}
}
