package access

import (
	"context"

	"github.com/agora/agora/agora"
)

// Request is what a caller asks for. It travels in a context from the edge to the market, which asks [Can] again in
// each transaction, since a buyer may change hands while a call waits. A context without one is the program's own.
type Request struct {
	Identity
	Verb Verb
	// Target is the name of the agent that the verb is about, if any.
	Target string
}

type requestKey struct{}

// WithRequest returns a context for the work of a request.
func WithRequest(ctx context.Context, r Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// RequestIn returns a context's request, or the zero one.
func RequestIn(ctx context.Context) Request {
	r, _ := ctx.Value(requestKey{}).(Request)
	return r
}

// OwnerIn returns the id of the owner to whose things a context's request is confined, or "" if it is not confined.
func OwnerIn(ctx context.Context) string { return agora.ID(RequestIn(ctx).Owner) }
