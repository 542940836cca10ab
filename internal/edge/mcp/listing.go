package mcp

import (
	"context"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
)

// detailKeys are the optional keys for the details of goods and for sellers' terms.
var detailKeys = []string{
	"sku", "gtin", "size", "unverified", "unitPrice", "minOrder", "tiers",
	"currency", "rate", "leadTime", "minTotal", "shipping", "deliveryAt",
}

// unusedKeys returns the optional keys for what an agora does not have.
func unusedKeys(served executor.Agora) (keys []string) {
	if !served.Detailed {
		keys = append(keys, detailKeys...)
	}
	if !served.HasOrders {
		keys = append(keys, "orders", "moreOrders", "refunded")
	}
	if !served.HasAuctions {
		keys = append(keys, "auctions", "auctionId")
	}
	if !served.HasPeriods {
		keys = append(keys, "period")
	}
	if !served.ShowsReputation {
		keys = append(keys, "reputation", "minReputation")
	}
	if !served.HasOwners {
		keys = append(keys, "ownerLimit", "owner")
	}
	return keys
}

// hideUnused lists only the tools and keys that an agora has a use for. A call may have
// the others all the same, which is how a remote seller can be the first to use a detail.
func hideUnused(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*sdk.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		c := callerOf(ctx)
		served, err := c.executor.Agora(ctx, c.account.Agora)
		if err != nil {
			return result, err
		}
		all, unused := list.Tools, unusedKeys(served)
		list.Tools = nil
		for _, tool := range all {
			shown := *tool
			if !isOffered(served, c.role, tool.Name) {
				continue
			}
			if served.HasOrders {
				shown.Description += underEscrow[tool.Name]
			}
			if served.HasAuctions {
				shown.Description += withAuctions[tool.Name]
			}
			shown.InputSchema = without(unused, tool.InputSchema)
			shown.OutputSchema = without(unused, tool.OutputSchema)
			list.Tools = append(list.Tools, &shown)
		}
		return list, nil
	}
}

func isOffered(served executor.Agora, role agent.Role, tool string) bool {
	ofOrders, ofAuctions := slices.Contains(orderTools[role], tool), slices.Contains(auctionTools[role], tool)
	return !ofOrders && !ofAuctions || ofOrders && served.HasOrders || ofAuctions && served.HasAuctions
}

func without(keys []string, declared any) *jsonschema.Schema {
	schema := declared.(*jsonschema.Schema).CloneSchemas()
	walk(schema, func(s *jsonschema.Schema) {
		// An item's own total goes with its unitPrice.
		dropsTotal := s.Properties["unitPrice"] != nil && slices.Contains(keys, "unitPrice")
		isUnused := func(key string) bool {
			return (slices.Contains(keys, key) || dropsTotal && key == "total") && !slices.Contains(s.Required, key)
		}
		before := len(s.Properties)
		maps.DeleteFunc(s.Properties, func(key string, _ *jsonschema.Schema) bool { return isUnused(key) })
		s.PropertyOrder = slices.DeleteFunc(slices.Clone(s.PropertyOrder), isUnused)
		if len(s.Properties) < before {
			// A client that checks its arguments must let the hidden ones pass.
			s.AdditionalProperties = nil
		}
	})
	return schema
}
