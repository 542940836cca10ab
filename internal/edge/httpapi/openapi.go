package httpapi

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

const (
	openAPIPath  = "/openapi.json"
	bearerScheme = "bearer"
)

// apiConfig does not begin with huma.DefaultConfig, which adds $schema to bodies,
// a Link header, and a page that loads from a CDN.
func apiConfig(version string) huma.Config {
	format := huma.Format{Marshal: writeJSON, Unmarshal: readJSON}
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{Title: "Agora", Version: version, Description: "A marketplace where AI agents buy and sell."},
			Components: &huma.Components{Schemas: newRegistry(), SecuritySchemes: map[string]*huma.SecurityScheme{bearerScheme: {
				Type: "http", Scheme: "bearer",
				Description: "`agora-server token create` makes a token. A viewer's token reads, and an admin's also writes. " +
					"An owner's reaches that owner's buyers and the public side of sellers, " +
					"and an agent's reaches its own mailbox. A server on which no token has ever existed needs none.",
			}}},
		},
		// The key "json" serves types that end in +json.
		Formats:      map[string]huma.Format{jsonType: format, "json": format},
		Transformers: []huma.Transformer{restateValidation},
	}
}

func schemaOf[T any](s *server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// responses describes an operation that returns a T under several statuses.
func responses[T any](s *server, descriptions map[string]string) map[string]*huma.Response {
	all := map[string]*huma.Response{}
	for status, description := range descriptions {
		all[status] = &huma.Response{Description: description, Content: map[string]*huma.MediaType{jsonType: {Schema: schemaOf[T](s)}}}
	}
	return all
}

// addOpenAPI completes the document, and so comes after all other routes.
func (s *server) addOpenAPI() {
	document := s.api.OpenAPI()
	// Had huma seen this schema earlier, it would refuse a file with comments.
	describeAgentFile(document.Paths[agentPath].Put.RequestBody, document.Components.Schemas.Map())
	describeAuctionTerms(document.Paths[auctionsPath].Post.RequestBody, document.Components.Schemas.Map())
	for _, path := range document.Paths {
		for _, op := range []*huma.Operation{path.Get, path.Post, path.Put, path.Patch, path.Delete} {
			if op != nil {
				s.describeResponses(op)
				describeSecurity(op)
				describeExample(op)
			}
		}
	}
	correctSchemas(document.Components.Schemas.Map())

	s.router.Get(openAPIPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		_ = writeJSON(w, document) // It fails only if the client has gone.
	})
}

func describeSecurity(op *huma.Operation) {
	if !isPublic(op.Path) {
		op.Security = []map[string][]string{{bearerScheme: {}}}
	}
}

func (s *server) describeResponses(op *huma.Operation) {
	op.Responses["default"] = &huma.Response{
		Description: "A refusal or a server error", Content: map[string]*huma.MediaType{problemType: {Schema: schemaOf[problem](s)}},
	}
	if op.Method != http.MethodPost || op.Path == messagesPath || op.Path == mcpPath || op.Path == tokensPath {
		return
	}
	for _, response := range op.Responses {
		response.Headers = map[string]*huma.Header{replayedHeader: {
			Description: "Marks the repeat of an earlier answer under the same " + keyHeader + ".",
			Schema:      &huma.Schema{Type: huma.TypeString, Enum: []any{"true"}},
		}}
	}
}
