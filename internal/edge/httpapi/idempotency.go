package httpapi

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
)

const (
	keyHeader      = "Idempotency-Key"
	replayedHeader = "Idempotent-Replayed"
	maxKeyBytes    = 255
)

func idempotencyParameter() *huma.Param {
	return &huma.Param{
		Name: keyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(maxKeyBytes)},
		Description: "Makes the request safe to repeat: the same request under the same key gets the first answer again.",
	}
}

// idempotent runs a request once for its key, if it has one.
func (s *server) idempotent(ctx huma.Context, next func(huma.Context)) {
	r, w := humachi.Unwrap(ctx)
	switch keys := r.Header.Values(keyHeader); {
	case len(keys) == 0:
		next(ctx)
	case len(keys) > 1 || keys[0] == "" || len(keys[0]) > maxKeyBytes || !utf8.ValidString(keys[0]):
		newProblem(agora.CodeInvalid, "%s: give one key of 1 to %d bytes of UTF-8", keyHeader, maxKeyBytes).write(w)
	default:
		answer, err := s.answerOnce(ctx, keys[0], next)
		if err != nil {
			s.problemOf(r.Context(), ctx.Operation().OperationID, err).write(w)
			return
		}
		answer.send(w)
	}
}

func (s *server) answerOnce(ctx huma.Context, key string, next func(huma.Context)) (*recording, error) {
	r, _ := humachi.Unwrap(ctx)
	var fresh *recording
	stored, repeated, err := s.executor.Once(r.Context(), key, digest(ctx), func(once context.Context) []byte {
		fresh = newRecording()
		next(humachi.NewContext(ctx.Operation(), r.WithContext(once), fresh))
		if fresh.status >= http.StatusInternalServerError || once.Err() != nil {
			return nil
		}
		return fresh.encode()
	})
	switch {
	case repeated:
		return replay(stored)
	case fresh == nil:
		return nil, err
	case err != nil:
		// The request has taken effect, so it must not look as if it had failed.
		s.Logger.Error("an answer could not be stored for its "+keyHeader, "operation", ctx.Operation().OperationID, "error", err)
	}
	return fresh, nil
}

// digest is the same for requests that differ only in how they spell and encode
// names, or in the order of their query.
func digest(ctx huma.Context) string {
	r, _ := humachi.Unwrap(ctx)
	parts := []string{r.Method, ctx.Operation().Path, r.URL.Query().Encode()}
	for _, parameter := range ctx.Operation().Parameters {
		switch {
		case parameter.In != "path":
		case parameter.Name == "agora" || parameter.Name == "agent":
			parts = append(parts, agora.ID(ctx.Param(parameter.Name)))
		default:
			parts = append(parts, ctx.Param(parameter.Name))
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%s", parts, contentOf(r)))
	return hex.EncodeToString(sum[:])
}
