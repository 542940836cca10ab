package mcp

import (
	"testing"

	"github.com/agora/agora/agora"
)

func FuzzReadArguments(f *testing.F) {
	f.Add([]byte(`{"replyTo": "m1", "offers": [{"items": [{"item": "figs", "quantity": "2"}], "total": 1.5}]}`))
	f.Add([]byte(`{"replyTo": "m1", "offers": [null], "prices": {}}`))
	f.Add([]byte(`null`))
	schema := argumentSchema[offerArguments]()
	f.Fuzz(func(t *testing.T, raw []byte) {
		var in offerArguments
		err := readArguments(raw, schema, &in)
		if err != nil && agora.CodeOf(err) == "" {
			t.Fatalf("a refusal has no code: %v", err)
		}
		if err == nil && len(encode(in)) == 0 {
			t.Fatalf("%q was taken, and cannot be sent", raw)
		}
	})
}
