package evaluator

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"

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
		unlock, err := j.answering.Lock(ctx, j.Market.Config().Name+"/"+agora.ID(j.Asked.Seller))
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
	result, mind := exchange.SellerReply{Reply: think.NoOffer()},
		j.Mind(j.Market.Config(), asked.Seller, brief.Model, j.Name())
	switch {
	case err != nil && agora.CodeOf(err) == "":
		return err
	case err != nil || brief.Spent && brief.Model != agent.Builtin:
	default:
		mind.Spent, mind.Evaluate = brief.Spent, j.finishing(mind.Evaluate)
		result.Err = j.consult(ctx, mind, brief, &result)
	}
	return j.bring(ctx, mind.Bill, result)
}

// bring gives the buyer its reply. If that has stopped waiting, the seller's work is booked all the same.
func (j sellerJob) bring(ctx context.Context, bill *think.Bill, result exchange.SellerReply) error {
	asked := *j.Asked
	if ctx.Err() != nil && len(result.Work) == 0 {
		return nil
	}
	// A write is tried again after a commit whose answer was lost. If the seller's conversation
	// has changed since the last attempt, that attempt may have booked the work.
	attempted, revision := false, int64(0)
	return j.WriteEvenIfDropped(ctx, func(t *exchange.Turn, wanted bool) error {
		before := revision
		if own := t.Conversations.Stored(agora.ID(asked.Seller)); own != nil {
			revision = own.Revision
		}
		mayBeBooked := attempted && revision != before
		attempted = true

		buyer := t.Conversations.Mission(j.Buyer.Agent, j.Buyer.Mission)
		if wanted && buyer != nil {
			_, wanted = buyer.Awaits(asked.Seller, asked.Question.ID)
		}
		switch {
		case wanted && buyer != nil:
			billed := result
			billed.Work = append(bill.Claim(), result.Work...)
			return t.Sellers.Replied(buyer, asked, billed)
		case mayBeBooked:
			result.Work = nil
		default:
			t.Sellers.Unheard(asked.Seller, result.Work)
		}
		return nil
	})
}

// finishing lets a call whose request has been sent run to its end when ctx ends, since the provider
// charges for it anyway. Any other call is cancelled, and so is any further attempt.
func (j sellerJob) finishing(evaluate evaluateFunc) evaluateFunc {
	return func(ctx context.Context, model *llm.Model, request llm.Request) (llm.Result, error) {
		if err := ctx.Err(); err != nil {
			return llm.Result{}, err
		}
		call, cancel := j.Outlast(ctx)
		defer cancel()
		var sent atomic.Bool
		cancelUnsent := func() {
			if ctx.Err() != nil && !sent.Load() {
				cancel()
			}
		}
		defer context.AfterFunc(ctx, cancelUnsent)()
		trace := &httptrace.ClientTrace{
			GetConn: func(string) {
				sent.Store(false)
				cancelUnsent()
			},
			WroteRequest: func(info httptrace.WroteRequestInfo) { sent.Store(info.Err == nil) },
		}
		return evaluate(httptrace.WithClientTrace(call, trace), model, request)
	}
}

type evaluateFunc = func(context.Context, *llm.Model, llm.Request) (llm.Result, error)

func (j sellerJob) consult(
	ctx context.Context, mind think.Mind, brief exchange.Brief, result *exchange.SellerReply,
) (err error) {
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
