package evaluator

import (
	"context"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/llm"
)

// sellerJob has a seller with a model or a pricing answer a buyer's question.
type sellerJob struct {
	*Evaluator
	*scheduler.Job
}

// run has a seller with limits of its own answer one question at a time,
// since answers that were begun together could pass those limits together.
func (j sellerJob) run(ctx context.Context) error {
	var limited bool
	err := j.Market.Read(ctx, func(t *exchange.Turn) error {
		seller := t.Roster.ByID(agora.ID(j.Asked.Seller))
		limited = seller != nil && think.AnswersInTurn(seller.Definition)
		return nil
	})
	if err != nil {
		return err
	}
	if limited && !j.InLockstep() {
		unlock, err := j.answering.Lock(ctx, j.Market.Config.Name+"/"+agora.ID(j.Asked.Seller))
		if err != nil {
			return err
		}
		defer unlock()
	}
	return j.answer(ctx)
}

func (j sellerJob) answer(ctx context.Context) error {
	asked := *j.Asked
	var brief exchange.Brief
	err := j.Market.Read(ctx, func(t *exchange.Turn) (err error) {
		brief, err = t.Views.Seller(asked)
		return err
	})
	result, mind := exchange.SellerReply{Reply: think.NoOffer()}, j.Mind(j.Market.Config, asked.Seller, brief.Model, j.Name())
	switch {
	case err != nil && agora.CodeOf(err) == "":
		return err
	case err != nil || brief.Spent && brief.Model != agent.Builtin:
	default:
		mind.Spent = brief.Spent
		result.Fault = j.consult(ctx, mind, brief, &result)
	}
	return j.Write(ctx, func(t *exchange.Turn) error {
		if current := t.Conversations.Mission(j.Buyer.Agent, j.Buyer.Mission); current != nil && ctx.Err() == nil {
			billed := result
			billed.Work = append(mind.Bill.Claim(), result.Work...)
			return t.Sellers.Replied(current, asked, billed)
		}
		return nil
	})
}

func (j sellerJob) consult(ctx context.Context, mind think.Mind, brief exchange.Brief, result *exchange.SellerReply) (err error) {
	var prompt llm.Prompt
	if brief.Model != agent.Builtin {
		prompt, err = j.instruct(ctx, j.Market, brief.Stall.Seller.Name, brief)
	}
	if err == nil {
		result.Reply, result.Work, err = mind.Answer(ctx, brief.Stall, prompt)
	}
	for _, entry := range result.Work {
		if entry.Tool != nil && brief.Model == agent.Builtin {
			j.Market.Log.Warn("a pricing gave no price", "agent", brief.Stall.Seller.Name, "error", entry.Tool.Error)
		}
	}
	return err
}
