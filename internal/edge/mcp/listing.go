package mcp

import (
	"context"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// detailKeys are the optional keys for the details of goods and for sellers' terms.
var detailKeys = []string{
	"sku", "gtin", "size", "unverified", "unitPrice", "minOrder", "tiers",
	"currency", "rate", "leadTime", "minTotal", "shipping", "deliveryAt",
}

// hideUnusedDetails lists the tools without detailKeys on an agora that has no use for them.
// A call may have them all the same, which is how a remote seller can be the first to use one.
func hideUnusedDetails(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*sdk.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		c := callerOf(ctx)
		served, err := c.executor.Agora(ctx, c.account.Agora)
		if err != nil || served.Detailed {
			return result, err
		}
		for i, tool := range list.Tools {
			plain := *tool
			plain.InputSchema, plain.OutputSchema = withoutDetails(tool.InputSchema), withoutDetails(tool.OutputSchema)
			list.Tools[i] = &plain
		}
		return list, nil
	}
}

func withoutDetails(declared any) *jsonschema.Schema {
	schema := declared.(*jsonschema.Schema).CloneSchemas()
	walk(schema, func(s *jsonschema.Schema) {
		isItem := s.Properties["unitPrice"] != nil
		isDetail := func(key string) bool {
			return (slices.Contains(detailKeys, key) || isItem && key == "total") && !slices.Contains(s.Required, key)
		}
		before := len(s.Properties)
		maps.DeleteFunc(s.Properties, func(key string, _ *jsonschema.Schema) bool { return isDetail(key) })
		s.PropertyOrder = slices.DeleteFunc(slices.Clone(s.PropertyOrder), isDetail)
		if len(s.Properties) < before {
			// A client that checks its arguments must let the hidden ones pass.
			s.AdditionalProperties = nil
		}
	})
	return schema
}
