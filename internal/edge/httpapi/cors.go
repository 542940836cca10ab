package httpapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"
)

const preflightSeconds = 600

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// ParseOrigin returns an origin as browsers send it, for Options.Origins.
func ParseOrigin(text string) (string, error) {
	origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
	parts, err := url.Parse(origin)
	if err != nil || defaultPorts[parts.Scheme] == "" || parts.Hostname() == "" || origin != parts.Scheme+"://"+parts.Host || strings.Contains(origin, "*") {
		return "", fmt.Errorf("%q is not an origin such as https://shop.example or http://localhost:5173, without a path or wildcard", text)
	}
	return strings.TrimSuffix(origin, defaultPorts[parts.Scheme]), nil
}

func (s *server) isListedOrigin(origin string) bool { return slices.Contains(s.Origins, origin) }

// shareWithListedOrigins answers preflights, which carry no token, and lets a listed page read refusals too.
func (s *server) shareWithListedOrigins(next http.Handler) http.Handler {
	return cors.New(cors.Options{
		AllowOriginFunc: s.isListedOrigin,
		AllowedMethods:  []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowedHeaders:  append([]string{"Authorization", "Content-Type", keyHeader, "Last-Event-ID"}, mcpHeaders...),
		ExposedHeaders:  []string{replayedHeader, "Allow", challengeHeader},
		MaxAge:          preflightSeconds,
	}).Handler(next)
}
