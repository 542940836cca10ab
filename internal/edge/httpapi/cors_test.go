package httpapi

import (
	"net/http"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

const (
	listedOrigin = "https://shop.example"
	allowOrigin  = "Access-Control-Allow-Origin"
)

func (s *site) preflight(origin string) answer {
	s.t.Helper()
	return s.do(http.MethodOptions, xenos, "", "Origin", origin,
		"Access-Control-Request-Method", http.MethodDelete, "Access-Control-Request-Headers", "authorization,idempotency-key")
}

func TestAListedOriginCanCall(t *testing.T) {
	s := start(t, setup{options: Options{Origins: []string{listedOrigin}}})
	s.get(heraklion, "Origin", listedOrigin).is(200).hasHeader(allowOrigin, listedOrigin)
	admin := s.bearer(access.Admin)
	s.preflight(listedOrigin).is(204).hasHeader(allowOrigin, listedOrigin).
		hasHeader("Access-Control-Allow-Headers", "authorization,idempotency-key").hasHeader("Access-Control-Allow-Credentials", "")
	s.post(xenos, "", "Origin", listedOrigin).is(401).hasHeader(allowOrigin, listedOrigin)
	s.post(xenos, "", "Origin", listedOrigin, authorization, admin, keyHeader, "k").is(200).hasHeader(allowOrigin, listedOrigin)
}

func TestWithTokensAnyHostWillDoButNotAnyOrigin(t *testing.T) {
	s := start(t, setup{options: Options{Origins: []string{listedOrigin}}})
	admin := s.bearer(access.Admin)
	s.get(heraklion, "Host", "agora.example", "Origin", "http://agora.example", authorization, admin).is(200)
	s.get(heraklion, "Host", "agora.example").is(401)
	for _, origin := range []string{"http://shop.example", listedOrigin + ".example", listedOrigin + ":8443", "null"} {
		s.preflight(origin).is(403).hasHeader(allowOrigin, "")
		s.get(heraklion, "Origin", origin, authorization, admin).refuses(403, agora.CodeNotAllowed, "--cors-origin").hasHeader(allowOrigin, "")
	}
}

func TestParseOrigin(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://Shop.Example:443/": listedOrigin, "http://[::1]:8080": "http://[::1]:8080", "http://localhost:443": "http://localhost:443",
		"*": "", "null": "", "shop.example": "", "https://*.example": "", listedOrigin + "/page": "", "https://a@shop.example": "", "ftp://shop.example": "",
	} {
		got, err := ParseOrigin(text)
		equal(t, text, got, want)
		equal(t, text+" is refused", err != nil, want == "")
	}
}
