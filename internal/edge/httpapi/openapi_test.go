package httpapi

import (
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/agora/agora/schemas"
)

type operation struct {
	Parameters []struct{ Name string }
	Responses  map[string]struct{ Content map[string]any }
}

func TestDocumentDescribesEveryRoute(t *testing.T) {
	s := start(t, setup{options: Options{Version: "1.2.3"}})
	served := s.get(openAPIPath).is(200, `"version":"1.2.3"`, `"openapi":"3.1.0"`)
	paths := decode[struct {
		Paths map[string]map[string]operation
	}](served).Paths
	must(t, chi.Walk(theContract().router, func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		op := paths[path][strings.ToLower(method)]
		_, hasProblem := op.Responses["default"].Content[problemType]
		equal(t, method+" "+path+" describes problems", hasProblem, path != openAPIPath && !isDashboard(path))
		takesKey := slices.Contains(op.Parameters, struct{ Name string }{keyHeader})
		keyless := slices.Contains([]string{messagesPath, mcpPath, tokensPath}, path)
		equal(t, method+" "+path+" takes a key", takesKey, method == http.MethodPost && !keyless)
		return nil
	}))
	for _, unwanted := range []string{"ErrorModel", "https://", "$defs", "errorMessage"} {
		equal(t, "the document holds "+unwanted, strings.Contains(served.body, unwanted), false)
	}
	equal(t, "only an agent file has $schema", strings.Count(served.body, "$schema"), 1)
	s.get("/docs").refuses(404, codeNoRoute, "/docs")
}

// Each answer and event is checked against its schema as it is read.
func TestExamplesConformToTheSchemas(t *testing.T) {
	s := start(t, setup{})
	for _, a := range decode[page](s.get(agorasPath).is(200)).Items {
		path := agorasPath + "/" + a.ID
		wanted := []string{`"prompt":`, `"message":`, `"transition":`}
		for _, agent := range decode[page](s.get(path + "/agents").is(200)).Items {
			if agent.Role == "buyer" {
				conversation := path + "/conversations/" + agent.ID
				s.post(conversation, "").is(200)
				s.post(conversation+"/run?wait=true", "").is(200, `"status":"finished"`)
				s.get(conversation).is(200, wanted...)
				// The first buyer may have moved the clock past the others' deadlines.
				wanted = []string{`"transition":`}
			}
		}
		s.get(path+"/conversations").is(200, `"spent":"`)
		s.get(path+"/receipts").is(200, `"total":"`)
		s.follow(path + "/events").skipTo(s.lastEvent(path))
	}
}

func TestSchemasRefuseWhatIsNeverSent(t *testing.T) {
	for schema, values := range map[string][]string{
		"Goal":        {`{"value": 1.5}`, `{"value": {}}`, `{"value": "1,50"}`},
		"Agent":       {`{"name": "A", "id": "a", "role": "buyer", "remote": false, "source": "file", "budget": 20}`},
		"ReceiptList": {`{"items": null, "next": null}`, `{"items": []}`},
		"Entry":       {`{}`, `{"agent": "A", "Evaluation": {}}`, `{"agent": "A", "cost": 0.1}`},
	} {
		for _, value := range values {
			err := theContract().validate(value, "components", "schemas", schema)
			if err == nil || !strings.Contains(err.Error(), "validation failed") {
				t.Errorf("%s on %s: got %v, want a failed validation", schema, value, err)
			}
		}
	}
}

func TestAgentFileSchemaJudgesAsAPutDoes(t *testing.T) {
	xenosFile, err := fs.ReadFile(os.DirFS("../../../configurations"), "heraklion/agents/Xenos.JSON")
	must(t, err)
	s := start(t, setup{})
	for file, status := range map[string]int{
		string(xenosFile): 200,
		`{"$schema": "agent.schema.json", "budget": 5, "goals": ["tea"]}`:       200,
		`{"budget": 5, "goals": [{"anyOf": [{"item": "tea", "quantity": 0}]}]}`: 422,
		`{"catalog": [{"item": "tea", "prize": 1}]}`:                            422,
	} {
		s.do(http.MethodPut, heraklion+"/agents/Xenos", file).is(status)
		err := theContract().validate(file, "paths", agentPath, "put", "requestBody", "content", jsonType, "schema")
		equal(t, "the schema takes "+file, err == nil, status == 200)
	}
}

func TestSchemasAreServedAsPublished(t *testing.T) {
	s := start(t, setup{})
	for _, name := range []string{"message", "common", "agora", "states", "agent", "models", "experiment"} {
		published, err := schemas.Files.ReadFile(name + schemaExtension)
		must(t, err)
		served := s.get("/v1/"+name+schemaExtension).is(200).hasHeader("Content-Type", schemaType)
		equal(t, name+" is unchanged", served.body == string(published), true)
	}
}
