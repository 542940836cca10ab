package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/schemas"
)

const (
	schemaExtension = ".schema.json"
	schemaType      = "application/schema+json"
)

type schemaResponse struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

// addSchemaFiles serves them side by side, since they refer to each other by name.
func (s *server) addSchemaFiles() {
	files, _ := schemas.Files.ReadDir(".") // It is embedded.
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), schemaExtension)
		route(s, huma.Operation{
			Method: http.MethodGet, Path: "/v1/" + file.Name(), OperationID: "get" + capitalized(name) + "Schema", Tags: []string{"server"},
			Summary: "Get the JSON Schema: " + readSchema(name)["title"].(string),
			Responses: map[string]*huma.Response{"200": {
				Description: "A JSON Schema, draft 2020-12", Content: map[string]*huma.MediaType{schemaType: {Schema: &huma.Schema{Type: huma.TypeObject}}},
			}},
		}, func(context.Context, *struct{}) (*schemaResponse, error) {
			content, err := schemas.Files.ReadFile(file.Name())
			return &schemaResponse{schemaType, content}, err
		})
	}
}

// readSchema cannot fail: the files are embedded, and a test compiles each.
func readSchema(name string) (schema map[string]any) {
	content, _ := schemas.Files.ReadFile(name + schemaExtension)
	_ = json.Unmarshal(content, &schema)
	return schema
}

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
