package llm

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Headers are HTTP headers by name. In a value, ${NAME} stands for an environment variable, which is read at each
// call and kept out of results and errors. A credential must be given that way.
type Headers map[string]string

var (
	// transportHeaders belong to the connection or describe the body.
	transportHeaders = []string{
		"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Host",
		"Transfer-Encoding",
	}
	credentialHeader = pattern(`(auth|authorization|authentication|key|token|secret|password|cookie|credentials?)$`)
	publicKeyHeader  = pattern(`(idempotency|cache|routing|partition).?key$`)
)

func (c Config) headers() Headers {
	if c.Headers == nil {
		return nil
	}
	return *c.Headers
}

func (h Headers) validate() error {
	var errs []error
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(h)) {
		canonical := http.CanonicalHeaderKey(name)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			// It is not repeated, since it may be a whole line of curl's, with the secret.
			errs = append(errs, invalid("headers", `has a space, a colon or the like in a name: write {"Name": "value"}`))
		case slices.Contains(transportHeaders, canonical):
			errs = append(errs, invalid("headers", "cannot set %s, which Agora sets itself: remove it", name))
		case seen[canonical]:
			errs = append(errs, invalid("headers", "has %s in two spellings: keep one", canonical))
		case !httpguts.ValidHeaderFieldValue(h[name]):
			errs = append(errs, invalid("headers", "has a line break or a control character in %s: remove it", name))
		default:
			isCredential := credentialHeader.MatchString(name) && !publicKeyHeader.MatchString(name)
			errs = append(errs, validateSetting("headers", name, h[name], isCredential))
		}
		seen[canonical] = true
	}
	return errors.Join(errs...)
}

// setOn replaces any header of the same name, such as the one that carries the API key.
func (h Headers) setOn(header http.Header, env environment) {
	for name, value := range h {
		header.Set(name, strings.TrimSpace(env.expand(value)))
	}
}
