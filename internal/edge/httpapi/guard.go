package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/agora/agora/agora"
)

func noSniff(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

// keepPagesOut keeps web pages from using the server through a visitor's browser.
func (s *server) keepPagesOut(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := s.checkSource(r); refusal != nil {
			refuseUnread(w, r, refusal)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// checkSource knows another site's request by its Origin, and one made by DNS
// rebinding by its Host. Rebinding gains nothing where tokens are needed.
func (s *server) checkSource(r *http.Request) *problem {
	if !isLoopback(r.Host) && !s.tokensRequired(r.Context()) {
		return newProblem(agora.CodeNotAllowed, "the Host %.200q is refused: without tokens, use localhost or a loopback address", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !isOwnOrigin(origin, r) && !s.isListedOrigin(origin) {
			return newProblem(agora.CodeNotAllowed, "the Origin %.200q is refused: only this server's own pages and those of --cors-origin may call it", origin)
		}
	}
	return nil
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func isOwnOrigin(origin string, r *http.Request) bool {
	scheme := "http"
	if r.TLS != nil {
		scheme = "https"
	}
	defaultPort := defaultPorts[scheme]
	return strings.EqualFold(strings.TrimSuffix(origin, defaultPort), scheme+"://"+strings.TrimSuffix(r.Host, defaultPort))
}
