package httpapi

import (
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/webhook"
)

const (
	componentsPrefix = "#/components/schemas/"
	decimalPattern   = `-?[0-9]+(\.[0-9]+)?`
)

// These stand in for types whose JSON huma cannot tell from their fields.
type (
	decimalText        string
	budgetText         string
	statusText         string
	approvalStatusText string
	orderStatusText    string
)

func (decimalText) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^" + decimalPattern + "$", Examples: []any{"19.50"}}
}

func (budgetText) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^(" + decimalPattern + "|unlimited)$", Examples: []any{"20.00", "unlimited"}}
}

func (statusText) Schema(huma.Registry) *huma.Schema {
	return enumOf(engine.Idle, engine.Running, engine.Waiting, engine.Paused, engine.Finished)
}

func (approvalStatusText) Schema(huma.Registry) *huma.Schema {
	return enumOf(agora.Pending, agora.Approved, agora.Refused, agora.Expired, agora.Void)
}

func (orderStatusText) Schema(huma.Registry) *huma.Schema { return enumOf(agora.OrderStatuses()...) }

func enumOf[T ~string](values ...T) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

func newRegistry() huma.Registry {
	registry := huma.NewMapRegistry(componentsPrefix, schemaName)
	registry.RegisterTypeAlias(reflect.TypeFor[agora.Money](), reflect.TypeFor[decimalText]())
	registry.RegisterTypeAlias(reflect.TypeFor[decimal.Decimal](), reflect.TypeFor[decimalText]())
	registry.RegisterTypeAlias(reflect.TypeFor[agora.Budget](), reflect.TypeFor[budgetText]())
	registry.RegisterTypeAlias(reflect.TypeFor[engine.Status](), reflect.TypeFor[statusText]())
	registry.RegisterTypeAlias(reflect.TypeFor[agora.LeadTime](), reflect.TypeFor[string]())
	registry.RegisterTypeAlias(reflect.TypeFor[engine.Duration](), reflect.TypeFor[string]())
	registry.RegisterTypeAlias(reflect.TypeFor[agora.ApprovalStatus](), reflect.TypeFor[approvalStatusText]())
	registry.RegisterTypeAlias(reflect.TypeFor[agora.OrderStatus](), reflect.TypeFor[orderStatusText]())
	return registry
}

// schemaName replaces the names that clash, or say too little, without their package.
func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t {
	case reflect.TypeFor[executor.Ware]():
		return "PricedWare"
	case reflect.TypeFor[executor.Wares]():
		return "WareList"
	case reflect.TypeFor[executor.File]():
		return "Conversation"
	case reflect.TypeFor[executor.List[executor.Sale]]():
		return "ReceiptList"
	case reflect.TypeFor[webhook.Status]():
		return "Webhook"
	case reflect.TypeFor[webhook.Delivery](), reflect.TypeFor[webhook.TestResult]():
		return "Webhook" + t.Name()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if item, isList := strings.CutPrefix(name, "List"); isList && strings.HasPrefix(t.Name(), "List[") {
		return item + "List"
	}
	return name
}

var coreScore = []string{"welfare", "optimum", "optimumIsBound", "share", "valuedGoals", "utilities", "purchases"}

// correctSchemas fixes what huma infers wrongly from Go types.
func correctSchemas(schemas map[string]*huma.Schema) {
	for name := range schemas {
		for _, property := range schemas[name].Properties {
			property.Nullable = property.Nullable && property.Type != huma.TypeArray
		}
	}
	schemas["State"].Properties["actions"].Description = "Left out, all are allowed."
	// Only an agora with periods, costs or auctions has the fields of a study.
	schemas["Score"].Required = slices.DeleteFunc(schemas["Score"].Required, func(name string) bool {
		return !slices.Contains(coreScore, name)
	})
	// huma takes a pointer to an aliased type for the type itself.
	for _, name := range []string{"Score", "PeriodScore", "Schedule"} {
		for _, amount := range []string{"meanPrice", "maxSurplus", "competitivePrice"} {
			if property := schemas[name].Properties[amount]; property != nil {
				property.Nullable = true
			}
		}
	}
	// Only the entry of an evaluation step has the fields of one.
	schemas["Entry"].Required = []string{"agent"}
	// restateValidation lets none of huma's own errors out.
	delete(schemas, "ErrorModel")
	delete(schemas, "ErrorDetail")
}
