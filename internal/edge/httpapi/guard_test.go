package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

func TestHost(t *testing.T) {
	s := start(t, setup{})
	for _, host := range []string{"localhost", "LocalHost:8080", "127.0.0.1", "127.1.2.3:80", "[::1]", "[::1]:8080"} {
		s.get("/healthz", "Host", host).is(200)
	}
	for _, host := range []string{"shop.example", "localhost.shop.example", "127.0.0.1.shop.example:8080", "192.0.2.1", "0.0.0.0:8080", "[::]"} {
		s.get("/healthz", "Host", host).refuses(403, agora.CodeNotAllowed, host)
	}
}

func TestOrigin(t *testing.T) {
	s := start(t, setup{})
	s.get("/healthz", "Origin", s.URL).is(200)
	s.get("/healthz", "Origin", "http://localhost", "Host", "localhost:80").is(200)
	for _, origin := range []string{
		"null", "", "http://shop.example", "http://127.0.0.1", "http://127.0.0.1:1", s.URL + ".shop.example",
		strings.Replace(s.URL, "http:", "https:", 1), strings.Replace(s.URL, "127.0.0.1", "localhost", 1),
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete, http.MethodOptions} {
			s.do(method, xenos, "", "Origin", origin).refuses(403, agora.CodeNotAllowed, "Origin")
		}
	}
	s.get(xenos).refuses(404, agora.CodeNoConversation, "Xenos")
}
