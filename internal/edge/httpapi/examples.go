package httpapi

import (
	"cmp"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"
)

// needsKeyword names an operation's extension that says what its example needs besides the embedded examples.
const needsKeyword = "x-example-needs"

// example is how a call of an operation differs from one about Xenos on Heraklion without a body.
type example struct {
	agora string
	agent exampleAgent
	// body is JSON, and upload a body that is not.
	body, upload string
	// needs completes "It needs …".
	needs string
}

// exampleAgent has a kind, by which a reader whose agora has no such name can choose another.
type exampleAgent struct{ kind, name string }

var (
	exampleBuyer  = exampleAgent{"buyer", "Xenos"}
	exampleSeller = exampleAgent{"seller", "Moe"}
	// The examples that add, change or remove an agent leave those of the agora alone.
	exampleNew    = exampleAgent{"new", "Zoe"}
	exampleGrocer = exampleAgent{"new", "Grocer"}
	exampleRemote = exampleAgent{"remote", "nikos"}
)

const (
	needsPut      = "the buyer that the example of PUT adds"
	needsRemote   = "a remote agent, such as the seller that the example of messages registers"
	needsBegun    = "a conversation that has begun"
	needsApproval = "a purchase that waits for approval"
	needsModel    = "a model that answers"
	needsSandbox  = "an admin's token, and a system that has the sandbox"
	needsWebhook  = "a webhook of this name in agora.JSON"
)

const examplePriceList = "item,price,stock\nfeta,4.50,20\n"

// examples are by operation id.
var examples = map[string]example{
	"putAgent": {
		agent: exampleNew, body: `{"role": "buyer", "budget": 5, "goals": [{"item": "black olives", "quantity": 4}]}`,
	},
	"saveSettings":  {agent: exampleNew, body: `{"budget": "6,50", "approvalLimit": "5"}`, needs: needsPut},
	"checkSettings": {body: `{"budget": "6,50", "goals": [{"item": "olives"}]}`},
	"listOffers":    {needs: needsBegun},

	"deleteAgent":       {agent: exampleNew, needs: needsPut},
	"deleteOverride":    {agent: exampleNew, needs: needsPut},
	"listCatalog":       {agent: exampleSeller},
	"getSellerActivity": {agent: exampleSeller},
	"recountStock":      {agent: exampleSeller},

	"previewPriceList": {agent: exampleGrocer, upload: examplePriceList},
	"putPriceList":     {agent: exampleGrocer, upload: examplePriceList},

	"sendMessage": {
		agent: exampleRemote, body: `{"id": "1", "action": "REGISTER", "catalog": [{"item": "feta", "stock": 7}]}`,
	},
	"readInbox": {agent: exampleRemote, needs: needsRemote},
	"speakMCP": {
		agent: exampleRemote, body: `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`, needs: needsRemote,
	},
	"createAgentToken":  {agent: exampleRemote, needs: "a token, and " + needsRemote},
	"revokeAgentTokens": {agent: exampleRemote, needs: needsRemote},

	"getConversation":   {needs: needsBegun},
	"listEntries":       {needs: needsBegun},
	"pauseConversation": {needs: needsBegun},
	"fireTrigger": {
		agora: "portobello", agent: exampleAgent{"buyer", "Beatrix"},
		needs: needsBegun + ", and a flow with this trigger",
	},
	"confirmGoals": {body: `{"budget": 20}`, needs: "a buyer with confirmGoals, whose task has been read"},

	"getApproval":    {needs: needsApproval},
	"decideApproval": {body: `{"approve": true, "comment": "We need these."}`, needs: needsApproval},
	"getOwner":       {needs: "an owner of this name"},
	"getOrder":       {agora: "wharf", needs: "a purchase under escrow"},
	"resolveOrder":   {agora: "wharf", body: `{"refund": "1.00"}`, needs: "an order that is disputed"},
	"getAuction":     {agora: "vendue", needs: "an auction with this id"},
	"getAuctionBook": {agora: "vendue", needs: "an auction with this id"},
	"openAuction": {
		body:  `{"id": "olives", "kind": "first-price", "seller": "Moe", "item": "black olives", "quantity": 4}`,
		needs: "this seller, with the item in its catalog",
	},

	"listWebhookDeliveries": {needs: needsWebhook},
	"retryWebhook":          {needs: needsWebhook},
	"testWebhook":           {needs: needsWebhook},
	"retryWebhookDelivery":  {needs: needsWebhook + ", and the id of one of its deliveries"},

	"readTask":           {body: `{"model": "local", "task": "Get 4 black olives for at most 3$."}`, needs: needsModel},
	"evaluatePrompt":     {body: `{"model": "local", "task": "Name one kind of olive."}`, needs: needsModel},
	"evaluateExpression": {body: `{"value": "$price * 3", "variables": {"price": 0.1}}`},
	"runCell":            {body: `{"language": "py", "code": "2 + 3"}`, needs: needsSandbox},
	"runCommand":         {body: `{"command": "echo hello"}`, needs: needsSandbox},
	"runSequence": {
		body:  `{"model": "local", "instructions": "{1} times {2}", "values": [6, 7]}`,
		needs: needsModel + ", " + needsSandbox,
	},
}

// describeExample completes an operation's examples, so that together they make one call.
func describeExample(op *huma.Operation) {
	call := examples[op.OperationID]
	agent := cmp.Or(call.agent, exampleBuyer)
	for _, parameter := range op.Parameters {
		switch {
		case parameter.In != "path":
		case parameter.Name == "agora":
			setExample(parameter, "agora", cmp.Or(call.agora, "heraklion"))
		case parameter.Name == "agent":
			setExample(parameter, agent.kind, agent.name)
		default:
			setExample(parameter, parameter.Name, parameter.Schema.Examples...)
		}
	}
	if call.body != "" {
		op.RequestBody.Content[jsonType] = &huma.MediaType{
			Schema: op.RequestBody.Content[jsonType].Schema, Example: json.RawMessage(call.body),
		}
	}
	if call.upload != "" {
		op.RequestBody.Content[uploadType].Example = call.upload
	}
	if call.needs != "" {
		op.Extensions = map[string]any{needsKeyword: call.needs}
	}
}

// setExample gives a parameter the first of some values, under a name.
func setExample(parameter *huma.Param, name string, values ...any) {
	if len(values) > 0 {
		// OpenAPI allows only one of the two.
		parameter.Example, parameter.Examples = nil, map[string]*huma.Example{name: {Value: values[0]}}
	}
}
