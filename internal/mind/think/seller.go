package think

import (
	"context"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/llm"
)

// NoOffer is what a seller answers when its model has nothing usable to say.
func NoOffer() agora.Message {
	return agora.Message{Action: agora.ActionAnswer, Text: "I cannot make an offer now."}
}

// consult asks a seller's model until a reply is usable, and returns NoOffer if none is.
// The work is each evaluation and use of a tool, and counts even with an error.
func (m Mind) consult(
	ctx context.Context, stall agent.Stall, prompt llm.Prompt,
) (answer agora.Message, work []engine.Entry, err error) {
	stall.Tools = stall.Seller.Tools
	for unusable, used := 0, 0; unusable < engine.MaxUnusable; {
		var calls []agent.ToolCall
		evaluation, err := m.ask(ctx,
			func(model llm.Config) llm.Request { return stall.Request(prompt, model) },
			func(reply llm.Result) (repairs []string, err error) {
				calls, repairs, err = agent.ReadToolCalls(reply, stall.Seller.Tools)
				if err == nil && len(calls) == 0 {
					answer, repairs, err = stall.ReadReply(reply)
				} else if used+len(calls) > agent.MaxToolCalls {
					calls, stall.Tools, err = nil, nil, fmt.Errorf("the limit is %d tool calls for one answer", agent.MaxToolCalls)
				}
				return repairs, err
			})
		if evaluation.Error != "" {
			work = append(work, engine.Entry{Evaluation: &evaluation})
		}
		if err != nil {
			return NoOffer(), work, err
		}
		work = append(work, engine.Entry{Evaluation: &evaluation})
		if len(calls) > 0 {
			evaluation.Purpose = "tools"
		}
		stall.Problem = evaluation.Problem
		if stall.Problem != "" {
			unusable++
		} else if len(calls) == 0 {
			return answer, work, nil
		}
		for _, call := range calls {
			use := m.Attempt(ctx, call, nil).Use
			work, stall.Workings, used = append(work, engine.Entry{Tool: &use}), stall.Workings.With(use), used+1
		}
	}
	return NoOffer(), work, nil
}
