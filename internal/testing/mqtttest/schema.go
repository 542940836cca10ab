package mqtttest

import (
	"bytes"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agora/agora/schemas"
)

var toAgent = sync.OnceValues(func() (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schemas.Message))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("message.schema.json", document); err != nil {
		return nil, err
	}
	return compiler.Compile("message.schema.json#/$defs/toAgent")
})

// CheckOutgoing holds a payload of a "to" topic against the published schema.
func CheckOutgoing(payload []byte) error {
	schema, err := toAgent()
	if err != nil {
		return err
	}
	message, err := jsonschema.UnmarshalJSON(bytes.NewReader(payload))
	if err != nil {
		return err
	}
	return schema.Validate(message)
}
