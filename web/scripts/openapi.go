//go:build ignore

// Openapi prints the OpenAPI document without starting a server.
package main

import (
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/agora/agora/internal/edge/httpapi"
)

func main() {
	served := httptest.NewRecorder()
	httpapi.New(nil, httpapi.Options{}).ServeHTTP(served, httptest.NewRequest(http.MethodGet, "http://localhost/openapi.json", nil))
	if served.Code != http.StatusOK {
		log.Fatal(served.Body)
	}
	if _, err := served.Body.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
