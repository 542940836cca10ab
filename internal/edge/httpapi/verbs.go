package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"github.com/agora/agora/internal/access"
)

// operations declares the verb of each operation, by its id. One that is not here is refused to everybody.
var operations = map[access.Verb][]string{
	access.Probe: {"checkHealth", "checkReadiness"},
	access.Describe: {
		"getIndex", "listAgoras", "getAgentSchema", "getAgoraSchema", "getCommonSchema", "getExperimentSchema",
		"getMessageSchema", "getModelsSchema", "getStatesSchema", "getBroker",
	},
	// An owner reaches these three kinds. Their handlers must narrow what they read by access.OwnerIn.
	access.Browse: {
		"getAgora", "listAgents", "listConversations", "streamEvents", "getActivity", "listReceipts",
		"listApprovals", "getApproval", "listOwners", "getOwner", "listOrders", "getOrder",
		"listAuctions", "getAuction", "getAuctionBook",
	},
	access.Decide: {"decideApproval"},
	access.ManageWebhooks: {
		"listWebhooks", "listWebhookDeliveries", "retryWebhook", "retryWebhookDelivery", "testWebhook",
	},
	access.ReadTask:         {"readTask", "checkSettings"},
	access.Inspect:          {"getMetrics", "getScore"},
	access.ReadAgent:        {"getAgent", "listCatalog", "getSellerActivity"},
	access.ReadConversation: {"getConversation", "listEntries", "listOffers"},
	access.Control: {
		"callConversation", "runConversation", "pauseConversation", "fireTrigger", "confirmGoals", "getSettings",
	},
	access.Put:        {"putAgent", "saveSettings"},
	access.Remove:     {"deleteAgent", "clearConversation", "revokeAgentTokens"},
	access.Act:        {"sendMessage", "readInbox", "speakMCP"},
	access.IssueToken: {"createAgentToken"},
	access.Administer: {
		"reload", "resetAgora", "runAgora", "deleteOverride", "recountStock", "evaluatePrompt", "evaluateExpression",
		"resolveOrder", "openAuction", "previewPriceList", "putPriceList",
	},
	access.RunCode: {"runCell", "runCommand", "runSequence"},
}

// verbsByRoute returns the verbs by method and path pattern, such as "GET /v1".
func verbsByRoute(document *huma.OpenAPI) map[string]access.Verb {
	byID := map[string]access.Verb{}
	for verb, ids := range operations {
		for _, id := range ids {
			byID[id] = verb
		}
	}
	verbs := map[string]access.Verb{http.MethodGet + " " + openAPIPath: access.Describe}
	for _, path := range document.Paths {
		for _, op := range []*huma.Operation{path.Get, path.Post, path.Put, path.Delete} {
			if op != nil {
				verbs[op.Method+" "+op.Path] = byID[op.OperationID]
			}
		}
	}
	return verbs
}

// intent is what a request asks for, as its route tells. The names are as the client wrote them.
type intent struct {
	verb         access.Verb
	agora, agent string
}

// intentOf finds a request's route as the router will, so that access is checked before a body is read.
func (s *server) intentOf(r *http.Request) intent {
	method := r.Method
	if isRead(r) {
		method = http.MethodGet
	}
	route := chi.NewRouteContext()
	pattern := s.router.Find(route, method, cmp.Or(r.URL.RawPath, r.URL.Path))
	switch {
	case pattern == "":
		return intentWithoutRoute(r)
	case isDashboard(pattern):
		return intent{verb: access.Probe}
	}
	parameter := func(name string) string {
		value := route.URLParam(name)
		if r.URL.RawPath != "" {
			value, _ = url.PathUnescape(value) // net/http has refused a path with a bad escape
		}
		return value
	}
	// The router takes "//" for an empty name. As a space, it is still a name, and no agent's.
	in := intent{s.verbs[method+" "+pattern], parameter("agora"), parameter("agent")}
	if strings.Contains(pattern, "{agent}") {
		in.agent = cmp.Or(in.agent, " ")
	}
	return in
}

// intentWithoutRoute decides who is told that there is no such route or method. An MCP client must get the 405.
func intentWithoutRoute(r *http.Request) intent {
	if agent, acts := actingAs(r); acts {
		return intent{access.Act, agent.Agora, cmp.Or(agent.Agent, " ")}
	}
	if isRead(r) {
		return intent{verb: access.Describe}
	}
	return intent{verb: access.Administer}
}

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }
