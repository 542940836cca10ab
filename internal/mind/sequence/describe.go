package sequence

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// How much of the inputs is looked at, and told.
const (
	mostSampled = 20
	mostKeys    = 20
	mostDepth   = 3
	mostTold    = 1000
)

// describeInputs tells a model the inputs' types and never their values, which could be instructions to it.
func describeInputs(cells []cell) string {
	var lines []string
	for i, types := range inputTypes(cells) {
		lines = append(lines, fmt.Sprintf("- %s: %s", inputName(i), types))
	}
	return cmp.Or(strings.Join(lines, "\n"), "(none)")
}

func inputTypes(cells []cell) (types []string) {
	for i := range cells[0].inputs {
		var samples []any
		for _, c := range cells[:min(len(cells), mostSampled)] {
			var value any
			decoder := json.NewDecoder(bytes.NewReader(c.inputs[i]))
			decoder.UseNumber()
			_ = decoder.Decode(&value) // it came from JSON
			samples = append(samples, value)
		}
		types = append(types, fmt.Sprintf("%.*s", mostTold, typesOf(samples, mostDepth)))
	}
	return types
}

func typesOf(values []any, depth int) string {
	var types []string
	for _, value := range values[:min(len(values), mostSampled)] {
		types = append(types, typeOf(value, depth))
	}
	slices.Sort(types)
	return strings.Join(slices.Compact(types), " or ")
}

// typeOf does not tell int from float, since the next run may have the other.
func typeOf(value any, depth int) string {
	switch v := value.(type) {
	case json.Number:
		return "number"
	case string:
		return "str"
	case bool:
		return "bool"
	case []any:
		if depth == 0 || len(v) == 0 {
			return "list"
		}
		return "list[" + typesOf(v, depth-1) + "]"
	case map[string]any:
		var members []string
		for _, key := range slices.Sorted(maps.Keys(v))[:min(len(v), mostKeys, depth*mostKeys)] {
			members = append(members, fmt.Sprintf("%.40q: %s", key, typeOf(v[key], depth-1)))
		}
		return "dict{" + strings.Join(members, ", ") + "}"
	}
	return "None"
}
