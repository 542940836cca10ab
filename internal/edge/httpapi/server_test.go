package httpapi

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

func TestIndexLeadsToRoutes(t *testing.T) {
	s := start(t, setup{})
	links := decode[index](s.get("/v1").is(200))
	s.get(links.OpenAPI).is(200, `"paths":`)
	s.get(links.Agoras).is(200, `"heraklion"`)
}

func TestProbes(t *testing.T) {
	s := start(t, setup{})
	s.get("/readyz").is(200, `"ok"`)
	must(t, s.executor.Close())
	s.get("/readyz").refuses(503, agora.CodeUnavailable, "shutting down")
	s.post(xenos, "").refuses(503, agora.CodeUnavailable, "shutting down")
	s.post(xenos, "", keyHeader, "k").refuses(503, agora.CodeUnavailable, "shutting down")
	s.get("/healthz").is(200, `"ok"`)
}

func TestExtraReadiness(t *testing.T) {
	s := start(t, setup{options: Options{Ready: func() error { return errors.New("the broker is down") }}})
	s.get("/readyz").refuses(503, agora.CodeUnavailable, "the broker is down")
}

func TestHeadDoesNotStream(t *testing.T) {
	s := start(t, setup{})
	s.do(http.MethodHead, heraklion+"/events", "").is(200).hasHeader("Content-Type", eventStreamType)
	// This one reuses the connection, which a stream would still hold.
	s.do(http.MethodHead, "/healthz", "").is(200)
}

func TestRouterErrorsAreProblems(t *testing.T) {
	s := start(t, setup{})
	s.get("/v2/agoras", "Accept", "text/html").refuses(404, codeNoRoute, "/v2/agoras")
	s.do("BREW", "/v2/agoras", "").refuses(404, codeNoRoute, "/v2/agoras")
	s.do(http.MethodPatch, xenos, "").refuses(405, codeWrongMethod, "PATCH").hasHeader("Allow", "GET, POST, DELETE")
	s.do("BREW", "/healthz", "").refuses(405, codeWrongMethod, "BREW").hasHeader("Allow", "GET")
}

func TestPanicIsAProblemAndIsLogged(t *testing.T) {
	s := start(t, setup{options: Options{Ready: func() error { panic("out of olives") }}})
	s.get("/readyz").refuses(500, codeInternal, "GET /readyz failed: out of olives")
	equal(t, "the log has the stack", strings.Contains(s.log.String(), "checkReadiness"), true)
	s.get("/healthz").is(200)
}

func TestFaultSaysWhatFailedAndIsLogged(t *testing.T) {
	s := start(t, setup{adjust: func(api *server, _ *httptest.Server) {
		route(api, huma.Operation{Method: http.MethodGet, Path: "/fault", OperationID: "countOlives"},
			func(context.Context, *struct{}) (*noContent, error) { return nil, errors.New("the disk is full") })
		api.verbs["GET /fault"] = access.Describe
	}})
	s.get("/fault").refuses(500, codeInternal, "countOlives failed: the disk is full")
	equal(t, "the log has the cause", strings.Contains(s.log.String(), "the disk is full"), true)
}
