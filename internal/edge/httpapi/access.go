package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

// isPublic says that a path can be read without a token.
func isPublic(path string) bool { return path == "/healthz" || path == "/readyz" || isDashboard(path) }

// caller is who sent a request.
type caller struct {
	// Identity is zero on a public path without a valid token.
	access.Identity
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
		in := s.intentOf(r)
		identity, refusal := s.admit(r, in)
		// A probe takes any token, so a refusal there would give the right one away.
		if s.Access != nil && in.verb != access.Probe && s.Access.LocksOut(bearerOf(r), r.RemoteAddr) {
			refusal = newProblem(codeUnauthorized, "%v", access.ErrDenied)
		}
		if refusal != nil {
			refuseUnread(w, r, s.penalize(w, r, refusal))
			return
		}
		who := caller{identity, func() *problem {
			_, refusal := s.admit(r, in)
			return refusal
		}}
		ctx := access.WithRequest(r.Context(), access.Request{Identity: identity, Verb: in.verb, Target: in.agent})
		ctx, cutOff := context.WithCancelCause(context.WithValue(ctx, callerKey{}, who))
		defer cutOff(nil)
		// Each transaction checks this again. It comes first so that a refused request uses up no agent's rate limit.
		if err := s.executor.Authorize(ctx, in.agora); err != nil {
			refuseUnread(w, r, s.problemOf(ctx, "authorize", err))
			return
		}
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

// admit checks all that does not depend on who owns an agent, which only the market can tell.
func (s *server) admit(r *http.Request, in intent) (access.Identity, *problem) {
	who, refusal := s.identify(r)
	subject := access.Subject{
		Agora: agora.ID(in.agora), Agent: agora.ID(in.agent), Owner: agora.ID(who.Owner), Standing: access.Buyer,
	}
	switch {
	case access.Can(who, in.verb, subject):
		return who, nil
	case refusal != nil:
		return who, refusal
	}
	return who, explainDenial(who, in)
}

func (s *server) identify(r *http.Request) (who access.Identity, _ *problem) {
	if !s.tokensRequired(r.Context()) {
		return access.Identity{Role: access.Local}, nil
	}
	if _, err := s.Access.Required(context.WithoutCancel(r.Context())); err != nil {
		return who, newProblem(agora.CodeUnavailable, "the database does not answer, so access cannot be checked now")
	}
	token := bearerOf(r)
	if token == "" {
		return who, newProblem(codeUnauthorized,
			`this server needs a token: send the header "Authorization: Bearer TOKEN"`)
	}
	who, err := s.Access.Check(context.WithoutCancel(r.Context()), token)
	switch {
	case errors.Is(err, access.ErrDenied):
		return who, newProblem(codeUnauthorized, "%v", err)
	case err != nil:
		s.Logger.Error("a token could not be checked", "error", err)
		return who, newProblem(agora.CodeUnavailable, "the token cannot be checked now")
	}
	return who, nil
}

func bearerOf(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// penalize holds back the refusal of a wrong token, and returns the refusal to send.
func (s *server) penalize(w http.ResponseWriter, r *http.Request, refusal *problem) *problem {
	failedLogin := refusal.Code == codeUnauthorized && bearerOf(r) != "" && s.tokensRequired(r.Context())
	if !failedLogin || !s.Access.Penalize(r.Context(), r.RemoteAddr) {
		return refusal
	}
	w.Header().Set("Retry-After", strconv.Itoa(int(access.MaxPenalty.Seconds())))
	return newProblem(codeTooManyFailures, "%s, and too many such have come from your address", refusal.Detail)
}

// explainDenial words a refusal that access.Can has made.
func explainDenial(who access.Identity, in intent) *problem {
	switch {
	case in.verb == "":
		return newProblem(agora.CodeNotAllowed, "this route declares no verb, so nobody may use it")
	case who.Role == access.Agent:
		return newProblem(agora.CodeNotAllowed,
			"this is an agent's token, which reaches only /v1/agoras/%s/agents/%s/ and then %s",
			who.Agora, who.Agent, strings.Join(ownRoutes, ", "))
	case who.Role == access.Owner && in.agora != "" && agora.ID(in.agora) != who.Agora:
		return newProblem(agora.CodeUnknownAgora, "you have no agora %.70q: your token is for %s", in.agora, who.Agora)
	case in.verb == access.Act:
		return newProblem(agora.CodeNotAllowed, "an agent's routes need that agent's token, its owner's or an admin's")
	case in.verb == access.ManageWebhooks:
		return newProblem(agora.CodeNotAllowed, "webhooks need an admin's token, or an owner's")
	case who.Role == access.Viewer:
		return newProblem(agora.CodeNotAllowed, "a viewer's token only reads: this needs an admin's")
	case in.verb == access.RunCode:
		return needsAdmin(who, "running code")
	}
	return needsAdmin(who, "this route")
}

func needsAdmin(who access.Identity, what string) *problem {
	if who.Role == access.Local {
		return newProblem(codeUnauthorized, "%s needs an admin's token, even on an open server: "+
			"`agora-server token create --role admin` makes one", what)
	}
	return newProblem(agora.CodeNotAllowed, "%s needs an admin's token", what)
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
