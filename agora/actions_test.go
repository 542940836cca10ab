package agora

import (
	"encoding/json"
	"path"
	"testing"

	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/schemas"
)

func TestTheDecoderAndThePublishedSchemaKnowEveryFieldOfTheActionTable(t *testing.T) {
	var published struct {
		Defs map[string]struct {
			Properties map[string]any
			Base       string `json:"$ref"`
		} `json:"$defs"`
	}
	data, err := schemas.Files.ReadFile("message.schema.json")
	if err == nil {
		err = json.Unmarshal(data, &published)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range action.All() {
		for _, field := range entry.Fields {
			own := published.Defs[entry.Name]
			base := published.Defs[path.Base(own.Base)]
			if fieldReaders[field] == nil || own.Properties[string(field)] == nil && base.Properties[string(field)] == nil {
				t.Errorf("the decoder or message.schema.json lacks the field %s of %s", field, entry.Name)
			}
		}
	}
}
