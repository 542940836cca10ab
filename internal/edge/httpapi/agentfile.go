package httpapi

import (
	"maps"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const agentFileName = "AgentFile"

// editorKeywords are VS Code's own, and mean nothing to OpenAPI's tools.
var editorKeywords = []string{"allowComments", "allowTrailingCommas", "enumDescriptions", "errorMessage"}

// describeAgentFile makes the published schema that of a PUT's body. Its definitions
// become components, because generators of clients follow no reference to another file.
func describeAgentFile(body *huma.RequestBody, components map[string]*huma.Schema) {
	root := readSchema("agent")
	adopter := schemaAdopter{components, root["$defs"].(map[string]any)}
	maps.Copy(adopter.definitions, readSchema("common")["$defs"].(map[string]any))
	delete(root, "$defs")
	delete(root, "$schema")
	body.Description = "An agent file. One with " + strings.Join(privilegedKeys, ", ") + " among its keys needs an admin's token."
	body.Content = map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{Ref: adopter.adopt(agentFileName, root)}}}
}

type schemaAdopter struct {
	components map[string]*huma.Schema
	// definitions are those of both files, which share no name.
	definitions map[string]any
}

// adopt makes a schema a component, with all that it refers to, and returns a reference to it.
func (a schemaAdopter) adopt(name string, schema map[string]any) string {
	if a.components[name] == nil {
		// huma.Schema has no field for many keywords, but writes its extensions as they are.
		a.components[name] = &huma.Schema{Extensions: schema}
		describeByErrorMessage(schema)
		a.rewrite(schema)
	}
	return componentsPrefix + name
}

// describeByErrorMessage keeps what an editor would say of a wrong value, where nothing else says what a right one is.
func describeByErrorMessage(schema map[string]any) {
	message, hasMessage := schema["errorMessage"].(string)
	if hasMessage && schema["description"] == nil {
		schema["description"] = capitalized(strings.TrimPrefix(message, "Expected "))
	}
}

func (a schemaAdopter) rewrite(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			a.rewrite(item)
		}
	case map[string]any:
		for _, keyword := range editorKeywords {
			delete(node, keyword)
		}
		for _, child := range node {
			a.rewrite(child)
		}
		if reference, ok := node["$ref"].(string); ok {
			name := path.Base(reference)
			node["$ref"] = a.adopt(agentFileName+capitalized(name), a.definitions[name].(map[string]any))
		}
	}
}
