package httpapi

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

// admitted lists who gets past the door of each operation, besides an admin. Where the path names an agent, that is
// Ann, a remote buyer: "agent" is her token, "owner" that of her owner, and "rival" that of another owner.
// "outsider" is an owner on another agora.
// "open" is any caller of a server without tokens, and "nobody" one without a token on a closed server.
var admitted = map[string]string{
	"checkHealth":    "open viewer owner rival outsider agent other-agent nobody",
	"checkReadiness": "open viewer owner rival outsider agent other-agent nobody",

	"getIndex":            "open viewer owner rival outsider",
	"listAgoras":          "open viewer owner rival outsider",
	"getAgentSchema":      "open viewer owner rival outsider",
	"getAgoraSchema":      "open viewer owner rival outsider",
	"getCommonSchema":     "open viewer owner rival outsider",
	"getExperimentSchema": "open viewer owner rival outsider",
	"getMessageSchema":    "open viewer owner rival outsider",
	"getModelsSchema":     "open viewer owner rival outsider",
	"getStatesSchema":     "open viewer owner rival outsider",

	"getAgora":          "open viewer owner rival",
	"listAgents":        "open viewer owner rival",
	"listConversations": "open viewer owner rival",
	"readTask":          "open owner rival",
	"streamEvents":      "open viewer owner rival",

	"getActivity":    "open viewer owner rival",
	"listReceipts":   "open viewer owner rival",
	"listApprovals":  "open viewer owner rival",
	"decideApproval": "open owner rival",
	"getApproval":    "open viewer owner rival",
	"listOwners":     "open viewer owner rival",
	"getOwner":       "open viewer owner rival",

	"listOrders":   "open viewer owner rival",
	"getOrder":     "open viewer owner rival",
	"resolveOrder": "open",

	"listAuctions": "open viewer owner rival",
	"getAuction":   "open viewer owner rival",
	"openAuction":  "open",

	"getAuctionBook":   "open viewer owner rival",
	"getBroker":        "open viewer owner rival outsider",
	"previewPriceList": "open",
	"putPriceList":     "open",

	"getAgent":        "open viewer owner",
	"listCatalog":     "open viewer owner",
	"getConversation": "open viewer owner",
	"listEntries":     "open viewer owner",

	"getSellerActivity": "open viewer owner",

	"listOffers":    "open viewer owner",
	"getSettings":   "open owner",
	"saveSettings":  "open owner",
	"checkSettings": "open owner rival",

	"callConversation":  "open owner",
	"runConversation":   "open owner",
	"pauseConversation": "open owner",
	"confirmGoals":      "open owner",
	"fireTrigger":       "open owner",
	"clearConversation": "open owner",
	"putAgent":          "open owner",
	"deleteAgent":       "open owner",
	"revokeAgentTokens": "open owner",
	"createAgentToken":  "owner",

	"sendMessage": "open owner agent",
	"readInbox":   "open owner agent",
	"speakMCP":    "open owner agent",

	"getMetrics":            "open viewer",
	"getScore":              "open viewer",
	"listWebhooks":          "open owner rival",
	"listWebhookDeliveries": "open owner rival",

	"retryWebhook":         "open owner rival",
	"retryWebhookDelivery": "open owner rival",
	"testWebhook":          "open owner rival",

	"reload":             "open",
	"resetAgora":         "open",
	"runAgora":           "open",
	"deleteOverride":     "open",
	"recountStock":       "open",
	"evaluatePrompt":     "open",
	"evaluateExpression": "open",

	"runCell":     "",
	"runCommand":  "",
	"runSequence": "",
}

// operationsOf returns those of the OpenAPI document, by id.
func operationsOf(api *server) (all []*huma.Operation) {
	for _, path := range api.api.OpenAPI().Paths {
		all = append(all, path.Get, path.Head, path.Post, path.Put, path.Patch, path.Delete)
	}
	all = slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
	slices.SortFunc(all, func(a, b *huma.Operation) int { return strings.Compare(a.OperationID, b.OperationID) })
	return all
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

// pathOf fills in a path. Parameters that are not given become "1".
func pathOf(op *huma.Operation, parameters map[string]string) string {
	return pathParameter.ReplaceAllStringFunc(op.Path, func(name string) string {
		if value, given := parameters[strings.Trim(name, "{}")]; given {
			return value
		}
		return "1"
	})
}

// tokenOf creates a token and returns the value of its header.
func (s *site) tokenOf(role access.Role, agoraName, holder string) string {
	s.t.Helper()
	token, err := s.tokens.Create(s.t.Context(), role, agoraName, holder)
	must(s.t, err)
	return "Bearer " + token
}

// admits reports whether a request gets to its handler, with whatever result.
func (s *site) admits(op *huma.Operation, bearer string) bool {
	s.t.Helper()
	path := pathOf(op, map[string]string{"agora": "fair", "agent": "Ann", "owner": "Ralph"})
	r := s.request(s.t.Context(), op.Method, path, "", authorization, bearer)
	response, err := s.Client().Do(r)
	must(s.t, err)
	if response.StatusCode != http.StatusNotFound {
		must(s.t, response.Body.Close()) // an event stream has no end to read to
		return response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden
	}
	return !strings.HasPrefix(decode[problem](s.read(r, response)).Detail, "you have no ")
}

func TestEveryOperationWithEveryRole(t *testing.T) {
	const ann = `{"owner": "Ralph", "remote": true, "budget": 5, "goals": ["fig"]}`
	files := worktest.Files{"fair/agents/Ann.JSON": ann, "mart/agora.JSON": `{}`}
	open, closed := start(t, setup{dir: worktest.New(t, files).Dir}), start(t, setup{dir: worktest.New(t, files).Dir})
	bearers := map[string]string{
		"open": "", "nobody": "", "admin": closed.tokenOf(access.Admin, "", ""),
		"viewer": closed.tokenOf(access.Viewer, "", ""), "other-agent": closed.tokenOf(access.Agent, "fair", "Bob"),
		"owner": closed.tokenOf(access.Owner, "fair", "ralph"), "rival": closed.tokenOf(access.Owner, "fair", "Mona"),
		"outsider": closed.tokenOf(access.Owner, "mart", "Ralph"), "agent": closed.tokenOf(access.Agent, "fair", "Ann"),
	}
	for _, op := range operationsOf(newServer(nil, Options{})) {
		row, listed := admitted[op.OperationID]
		if !listed {
			t.Errorf("%s has no row: say here who may use it, and give it a verb in verbs.go", op.OperationID)
			continue
		}
		for role, bearer := range bearers {
			s := closed
			if role == "open" {
				s = open
			}
			want := role == "admin" || slices.Contains(strings.Fields(row), role)
			equal(t, op.OperationID+" admits "+role, s.admits(op, bearer), want)
			if op.Method == http.MethodDelete && want {
				_, _, err := s.executor.PutAgent(t.Context(), "Ann", "fair", []byte(ann))
				must(t, err)
				bearers["agent"] = closed.tokenOf(access.Agent, "fair", "Ann")
			}
		}
	}
}

func TestEveryRouteIsInTheDocument(t *testing.T) {
	api := newServer(nil, Options{})
	must(t, chi.Walk(api.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if api.verbs[method+" "+route] == "" && !isDashboard(route) {
			t.Errorf("%s %s has no verb, or is not in the OpenAPI document", method, route)
		}
		return nil
	}))
}

func TestARouteWithoutAVerbIsRefusedToEverybody(t *testing.T) {
	s := start(t, setup{adjust: func(api *server, _ *httptest.Server) {
		api.router.Get("/v1/forgotten", func(http.ResponseWriter, *http.Request) { t.Error("it was reached") })
	}})
	s.get("/v1/forgotten").refuses(403, agora.CodeNotAllowed, "declares no verb")
	s.get("/v1/forgotten", authorization, s.bearer(access.Admin)).refuses(403, agora.CodeNotAllowed, "declares no verb")
}
