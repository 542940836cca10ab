package httpapi

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// contract is the OpenAPI document as it is served, read by a validator other than huma's.
type contract struct {
	mu       sync.Mutex
	router   *chi.Mux
	compiler *jsonschema.Compiler
}

var theContract = sync.OnceValue(func() *contract {
	c := &contract{router: newServer(nil, Options{}).router, compiler: jsonschema.NewCompiler()}
	served := httptest.NewRecorder()
	c.router.ServeHTTP(served, httptest.NewRequest(http.MethodGet, "http://localhost"+openAPIPath, nil))
	document, err := jsonschema.UnmarshalJSON(served.Body)
	if err == nil {
		err = c.compiler.AddResource("urn:openapi", document)
	}
	if err != nil {
		panic(err)
	}
	c.compiler.AssertFormat()
	return c
})

// validate checks JSON against the schema that the keys lead to.
func (c *contract) validate(content string, keys ...string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	location := "urn:openapi#"
	for _, key := range keys {
		location += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	schema, err := c.compiler.Compile(location)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(content))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func (c *contract) check(r *http.Request, a answer) error {
	path := c.router.Find(chi.NewRouteContext(), r.Method, cmp.Or(r.URL.RawPath, r.URL.Path))
	contentType := a.header.Get("Content-Type")
	switch {
	case a.header.Get("X-Content-Type-Options") != "nosniff" || a.header.Get("Link") != "":
		return fmt.Errorf("wrong headers: %v", a.header)
	case (a.status == http.StatusUnauthorized) != strings.HasPrefix(a.header.Get(challengeHeader), "Bearer"):
		return fmt.Errorf("the status %d has the challenge %q", a.status, a.header.Get(challengeHeader))
	case a.status >= 400 && contentType != problemType:
		return fmt.Errorf("an error has the type %q", contentType)
	case a.status >= 400 && r.Method != http.MethodHead:
		return c.validate(a.body, "components", "schemas", "Problem")
	case a.status == http.StatusNoContent || r.Method == http.MethodHead || path == openAPIPath || path == "/metrics" || isDashboard(path):
		return nil
	case strings.HasPrefix(contentType, csvType) || contentType == xlsxType:
		mediaType, _, _ := strings.Cut(contentType, ";")
		return c.validate(`""`, "paths", path, "get", "responses", "200", "content", mediaType, "schema")
	}
	return c.validate(a.body, "paths", path, strings.ToLower(r.Method), "responses", strconv.Itoa(a.status), "content", contentType, "schema")
}

func checkContract(r *http.Request, a answer) {
	a.t.Helper()
	if err := theContract().check(r, a); err != nil {
		a.t.Errorf("%.200s departs from the OpenAPI document: %v\n%.500s", a.request, err, a.body)
	}
}
