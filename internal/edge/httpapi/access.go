package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

// isPublic says that a path can be read without a token.
func isPublic(path string) bool { return path == "/healthz" || path == "/readyz" || isDashboard(path) }

// caller is who sent a request.
type caller struct {
	// Identity is zero on an open server, and on a public path without a valid token.
	access.Identity
	// mayRead says that the caller can see the market.
	mayRead bool
	// recheck returns the refusal that the request would get now, if any.
	recheck func() *problem
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// authenticate lets a request in, and cuts it off once it would no longer be let in.
func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		changed, stop := s.watchTokens()
		defer stop()
		who, refusal := s.admit(r)
		if refusal != nil {
			refuseUnread(w, r, refusal)
			return
		}
		who.recheck = func() *problem {
			_, refusal := s.admit(r)
			return refusal
		}
		ctx, cutOff := context.WithCancelCause(context.WithValue(r.Context(), callerKey{}, who))
		defer cutOff(nil)
		go who.watch(ctx, changed, cutOff)
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (c caller) watch(ctx context.Context, changed <-chan struct{}, cutOff context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			if refusal := c.recheck(); refusal != nil {
				cutOff(refusal)
			}
		}
	}
}

func (s *server) admit(r *http.Request) (caller, *problem) {
	if !s.tokensRequired(r.Context()) {
		return caller{mayRead: true}, nil
	}
	who, refusal := s.identify(r)
	switch {
	case isRead(r) && isPublic(r.URL.Path):
	case refusal != nil:
		return caller{}, refusal
	case who.Role == access.Viewer && !isRead(r):
		return caller{}, newProblem(agora.CodeNotAllowed, "a viewer's token only reads: %.20s needs an admin's", r.Method)
	}
	return caller{Identity: who, mayRead: refusal == nil}, nil
}

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// identify returns a caller that may use the request's route, be it only to read, or a refusal.
func (s *server) identify(r *http.Request) (access.Identity, *problem) {
	if _, err := s.Access.Required(context.WithoutCancel(r.Context())); err != nil {
		return access.Identity{}, newProblem(agora.CodeUnavailable, "the database does not answer, so access cannot be checked now")
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return access.Identity{}, newProblem(codeUnauthorized, `this server needs a token: send the header "Authorization: Bearer TOKEN"`)
	}
	who, err := s.Access.Check(context.WithoutCancel(r.Context()), strings.TrimSpace(token))
	switch {
	case errors.Is(err, access.ErrDenied):
		return access.Identity{}, newProblem(codeUnauthorized, "%v", err)
	case err != nil:
		s.Logger.Error("a token could not be checked", "error", err)
		return access.Identity{}, newProblem(agora.CodeUnavailable, "the token cannot be checked now")
	}
	if refusal := checkRoute(who, r); refusal != nil {
		return access.Identity{}, refusal
	}
	return who, nil
}

// checkRoute keeps an agent on its own routes, and everyone else but an admin off them.
func checkRoute(who access.Identity, r *http.Request) *problem {
	agent, acts := actingAs(r)
	switch {
	case who.Role == access.Admin, who.Role == access.Viewer && !acts:
		return nil
	case who.Role != access.Agent:
		return newProblem(agora.CodeNotAllowed, "an agent's routes need that agent's token, or an admin's")
	case acts && agent.Agora == who.Agora && agent.Agent == who.Agent:
		return nil
	}
	return newProblem(agora.CodeNotAllowed, "this is an agent's token, which reaches only /v1/agoras/%s/agents/%s/ and then %s",
		who.Agora, who.Agent, strings.Join(ownRoutes, ", "))
}

// stillAllowed lets nothing out between the revocation of a token and the signal of it.
func stillAllowed(ctx context.Context) error {
	if refusal := callerOf(ctx).recheck(); refusal != nil {
		return &agora.Error{Code: refusal.Code, Text: refusal.Detail}
	}
	return nil
}

// tokensRequired is also true if that cannot be told.
func (s *server) tokensRequired(ctx context.Context) bool {
	if s.Access == nil {
		return false
	}
	required, err := s.Access.Required(context.WithoutCancel(ctx))
	return required || err != nil
}

func (s *server) watchTokens() (changed <-chan struct{}, stop func()) {
	if s.Access == nil {
		return nil, func() {}
	}
	return s.Access.Watch()
}
