package agora

import (
	"errors"
	"fmt"

	"github.com/agora/agora/internal/wording"
)

// Code says why something was refused. Codes are stable: they appear in ERROR
// messages and in REST problems.
type Code string

// Refusals of a request or message.
const (
	CodeInvalid         Code = "invalid"
	CodeTooLarge        Code = "too_large"
	CodeUnknownAgora    Code = "unknown_agora"
	CodeUnknownAgent    Code = "unknown_agent"
	CodeUnknownAction   Code = "unknown_action"
	CodeUnknownTrigger  Code = "unknown_trigger"
	CodeUnknownModel    Code = "unknown_model"
	CodeNoConversation  Code = "no_conversation"
	CodeNotAllowed      Code = "not_allowed"
	CodeWrongRole       Code = "wrong_role"
	CodeConflict        Code = "conflict"
	CodeNameTaken       Code = "name_taken"
	CodeIDReused        Code = "id_reused"
	CodeCleared         Code = "conversation_cleared"
	CodeForeignFile     Code = "foreign_file"
	CodeBadConfig       Code = "bad_configuration"
	CodeModelFailed     Code = "model_failed"
	CodeUnknownApproval Code = "unknown_approval"
	CodeUnknownOrder    Code = "unknown_order"
	CodeUnknownOwner    Code = "unknown_owner"
	CodePaused          Code = "paused"
	CodeFinished        Code = "finished"
	CodeRateLimited     Code = "rate_limited"
	CodeUnavailable     Code = "unavailable"
)

// Refusals of a trade.
const (
	CodeUnknownOffer   Code = "unknown_offer"
	CodeAmbiguousOffer Code = "ambiguous_offer"
	CodeOfferClosed    Code = "offer_closed"
	CodeOfferExpired   Code = "offer_expired"
	CodeUnknownItem    Code = "unknown_item"
	CodeOverBudget     Code = "over_budget"
	CodeOverLimit      Code = "over_limit"
	CodeOutOfStock     Code = "out_of_stock"
	CodeOutsideMandate Code = "outside_mandate"
	CodeOverCeiling    Code = "over_ceiling"
	CodeUnclear        Code = "unclear"
	CodeRoundLimit     Code = "round_limit"
	CodeNoReply        Code = "no_reply"
	CodeLate           Code = "late"
)

// What becomes of a BUY that needs approval. CodeHeld is on an ANSWER, not an ERROR.
const (
	CodeHeld            Code = "held"
	CodeApprovalRefused Code = "approval_refused"
	CodeApprovalExpired Code = "approval_expired"
)

// Error is a refusal that its receiver can act on. Any other error is a failure
// of the server.
type Error struct {
	Code Code   `json:"code"`
	Text string `json:"text"`
}

func (e *Error) Error() string { return e.Text }

// Errorf returns an *Error with a formatted text.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Text: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the *Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

func invalid(format string, args ...any) error { return Errorf(CodeInvalid, format, args...) }

// inField puts the name of a field before a refusal's text.
func inField(field string, err error) error {
	if err == nil {
		return nil
	}
	return Errorf(CodeOf(err), "%s: %v", field, err)
}

// excerpt keeps other people's text short where an error repeats it.
func excerpt(text string) string {
	const most = 80
	return wording.Shorten(text, most)
}
