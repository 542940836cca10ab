package join

import (
	"cmp"
	"context"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/think"
)

// useTool makes the buyer's next tool call. A cell's queries go to the market like those of a plan.
func (b *buyer) useTool(ctx context.Context) error {
	attempt, call := b.conversation.Attempt, b.conversation.ToolCalls[0]
	var cutOff error
	mind := b.mind()
	used := mind.Attempt(ctx, call, &think.Counter{
		Rules: b.Agora.Rules, Kernels: b.conversation.Kernels,
		View: func(context.Context) (agent.View, error) { return b.view(b.clock.moment()), nil },
		Ask: func(ctx context.Context, query agora.Message) ([]agora.Message, error) {
			if err := cmp.Or(cutOff, b.Agora.Flow.CanInquire(b.conversation)); err != nil {
				return nil, err
			}
			var routed engine.Routed
			routed, cutOff = b.route(ctx, agent.Proposal{Message: query})
			if cutOff == nil {
				cutOff = b.step(ctx, engine.Inquired{Routed: routed})
			}
			return routed.Replies, cutOff
		},
	})
	if err := cmp.Or(cutOff, ctx.Err()); err != nil {
		return err
	}
	used.Attempt, used.Work = attempt, mind.Bill.Claim()
	return b.step(ctx, used)
}
