package think

import (
	"cmp"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
)

// SellerLimit names the limit that a seller has reached, such as "the limit of 5 steps", or returns "".
// At a limit a seller with a model declines, and a built-in one has no more scripts written.
func SellerLimit(seller *agent.Definition, used engine.Usage) string {
	steps := cmp.Or(seller.Mandate.Limits.Steps, agent.DefaultSellerSteps)
	tokens := cmp.Or(seller.Mandate.Limits.Tokens, agent.DefaultSellerTokens)
	switch {
	case used.Steps+used.ToolCalls >= steps:
		return fmt.Sprintf("the limit of %d steps", steps)
	case used.Tokens >= tokens:
		return fmt.Sprintf("the limit of %d tokens", tokens)
	}
	return ""
}

// CountAnswer counts an answer as a step of its seller. The caller must have accounted for the work.
func CountAnswer(seller *agent.Definition, used *engine.Usage, work []engine.Entry) {
	if seller.Model == agent.Builtin {
		// A built-in seller's limits bound only the tokens that its script takes.
		used.ToolCalls = 0
	} else if len(work) > 0 {
		used.Steps++
	}
}

// AnswersInTurn reports whether a seller must answer one question at a time. One with limits
// of its own must, since answers that were begun together could pass those limits together.
func AnswersInTurn(seller *agent.Definition) bool { return seller.Mandate.Limits != agent.Limits{} }
