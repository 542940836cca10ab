package httpapi

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/mailbox"
)

const (
	problemType     = "application/problem+json"
	challengeHeader = "WWW-Authenticate"
)

// Codes that only HTTP has.
const (
	codeUnauthorized    agora.Code = "unauthorized"
	codeNoRoute         agora.Code = "not_found"
	codeWrongMethod     agora.Code = "method_not_allowed"
	codeTimeout         agora.Code = "request_timeout"
	codeTooManyFailures agora.Code = "too_many_failures"
	codeInternal        agora.Code = "internal"
)

func statusOf(code agora.Code) int {
	switch code {
	case codeUnauthorized:
		return http.StatusUnauthorized
	case agora.CodeNotAllowed:
		return http.StatusForbidden
	case codeNoRoute, agora.CodeUnknownAgora, agora.CodeUnknownAgent, agora.CodeUnknownTrigger, agora.CodeNoConversation, agora.CodeUnknownApproval,
		agora.CodeUnknownOrder, agora.CodeUnknownAuction, agora.CodeUnknownOwner:
		return http.StatusNotFound
	case codeWrongMethod:
		return http.StatusMethodNotAllowed
	case codeTimeout:
		return http.StatusRequestTimeout
	case agora.CodeConflict, agora.CodeWrongRole, agora.CodeNameTaken, agora.CodeCleared, agora.CodeForeignFile, agora.CodeBadConfig, agora.CodePaused, agora.CodeFinished:
		return http.StatusConflict
	case agora.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case codeTooManyFailures:
		return http.StatusTooManyRequests
	case codeInternal:
		return http.StatusInternalServerError
	case agora.CodeModelFailed:
		return http.StatusBadGateway
	case agora.CodeUnavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity
}

// problem is the body of every error, after RFC 9457.
type problem struct {
	Title  string     `json:"title" doc:"The name of the HTTP status."`
	Status int        `json:"status"`
	Code   agora.Code `json:"code" doc:"Stable, for programs." example:"unknown_agent"`
	Detail string     `json:"detail" doc:"The cause, for people."`
}

func newProblem(code agora.Code, format string, args ...any) *problem {
	status := statusOf(code)
	return &problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (p *problem) Error() string { return p.Detail }

// GetStatus implements [huma.StatusError].
func (p *problem) GetStatus() int { return p.Status }

// ContentType implements [huma.ContentTypeFilter].
func (*problem) ContentType(string) string { return problemType }

// GetHeaders implements [huma.HeadersError].
func (p *problem) GetHeaders() http.Header {
	header := http.Header{}
	if p.Status == http.StatusUnauthorized {
		header.Set(challengeHeader, `Bearer realm="agora"`)
	}
	return header
}

func (p *problem) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.GetHeaders())
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = writeJSON(w, p) // It fails only if the client has gone.
}

// problemOf explains an operation's error, and logs it if it is the server's fault.
func (s *server) problemOf(ctx context.Context, operation string, err error) *problem {
	if refusal, cutOff := errors.AsType[*problem](context.Cause(ctx)); cutOff {
		return refusal
	}
	if who := callerOf(ctx); who.Role == access.Owner {
		err = mailbox.Discreet(who.Agora, err)
	}
	if code := agora.CodeOf(err); code != "" {
		return newProblem(code, "%v", err)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return newProblem(agora.CodeUnavailable, "%s was cut off: the client left or the server is shutting down", operation)
	}
	s.Logger.Error("a request failed", "operation", operation, "error", err)
	if errors.Is(err, executor.ErrDatabase) {
		return newProblem(agora.CodeUnavailable, "%s failed, and may be tried again: %v", operation, err)
	}
	return newProblem(codeInternal, "%s failed: %v", operation, err)
}

// restateValidation turns huma's own refusals into problems. Replacing huma.NewError
// would do the same, but for every user of huma in the process.
func restateValidation(_ huma.Context, _ string, value any) (any, error) {
	refusal, ok := value.(*huma.ErrorModel)
	if !ok {
		return value, nil
	}
	return &problem{Title: refusal.Title, Status: refusal.Status, Code: agora.CodeInvalid, Detail: listCauses(refusal)}, nil
}

func listCauses(refusal *huma.ErrorModel) string {
	const most = 10
	if len(refusal.Errors) == 0 {
		return refusal.Detail
	}
	var causes []string
	for _, cause := range refusal.Errors {
		causes = append(causes, fmt.Sprintf("%.100s: %s", cause.Location, cause.Message))
	}
	slices.Sort(causes)
	if len(causes) > most {
		causes = append(causes[:most], fmt.Sprintf("and %d more", len(causes)-most))
	}
	return strings.Join(causes, "; ")
}
