package executor_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// cautious has Xenos need approval for the only ticket that Joker has.
func cautious(w worktest.Workspace) worktest.Workspace {
	return w.Set(xenosFile, `{"approval": "$total > 9"}`).With(worktest.Files{
		"heraklion/agents/Joker.JSON": `{"catalog": [{"item": "Shakira concert ticket", "price": 10, "stock": 1}]}`,
		annFile:                       `{"budget": 10, "goals": ["Shakira concert ticket"]}`,
	})
}

func (m market) pending() []agora.Approval {
	m.t.Helper()
	list, err := m.Approvals(m.ctx, "heraklion", executor.Page{})
	check(m.t, err)
	return list.Items
}

func (m market) untilHeld() executor.Summary {
	m.t.Helper()
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	return *m.eventually(func(e executor.Event) bool { return e.Summary != nil && e.Summary.Held != nil }).Summary
}

func (m market) decide(approve bool) agora.Approval {
	m.t.Helper()
	approval, err := m.Decide(m.ctx, "heraklion", "a1", approve)
	check(m.t, err)
	return approval
}

// annGets returns the state that a rival for the ticket ends in.
func (m market) annGets() string {
	m.t.Helper()
	defer func() { check(m.t, m.ClearConversation(m.ctx, "Ann", "heraklion")) }()
	return m.must(m.Run(m.ctx, "Ann", "heraklion")).State
}

func TestAHeldPurchaseReservesMoneyAndStockAcrossARestart(t *testing.T) {
	w := cautious(worktest.Heraklion(t))
	m := open(t, w)
	held := m.untilHeld()
	expect(t, held, "waiting-for-offers waiting 2.00", "approval a1")
	equal(t, "held and remaining", fmt.Sprint(held.Held, " ", held.Remaining), "10.00 8.00")
	equal(t, "the WAIT behind it", m.refusals(), "deferred")
	check(t, m.Close())

	m = open(t, w)
	equal(t, "steps after another call", m.call().Steps, held.Steps)
	equal(t, "a rival", m.annGets(), "failure")
	equal(t, "the clock", m.now(), "05-20 09:00:00")
	approval := m.pending()[0]
	equal(t, "approval", fmt.Sprint(approval.Buyer, " ", approval.Seller, " ", approval.Total, " ", approval.Reason),
		"Xenos Joker 10.00 $total > 9")
	equal(t, "receipt", m.decide(true).ReceiptID, "r2")
	expect(t, m.run(), "success finished 19.50")
	equal(t, "pending", len(m.pending()), 0)
}

func TestAnApprovalIsDecidedOnce(t *testing.T) {
	m := open(t, cautious(worktest.Heraklion(t)))
	m.untilHeld()
	codes := make(chan agora.Code, 8)
	var deciders sync.WaitGroup
	for range cap(codes) {
		deciders.Go(func() {
			_, err := m.Decide(m.ctx, "heraklion", "a1", true)
			codes <- agora.CodeOf(err)
		})
	}
	deciders.Wait()
	close(codes)
	counts := map[agora.Code]int{}
	for code := range codes {
		counts[code]++
	}
	equal(t, "outcomes", fmt.Sprint(counts), "map[:1 conflict:7]")
	expect(t, m.run(), "success finished 19.50")
	_, err := m.Decide(m.ctx, "heraklion", "a9", true)
	equal(t, "an unknown one", agora.CodeOf(err), agora.CodeUnknownApproval)
}

func TestARefusalReleasesTheHoldAndTheBuiltinBuyerDoesNotAskAgain(t *testing.T) {
	m := open(t, cautious(worktest.Heraklion(t)))
	m.untilHeld()
	equal(t, "status", m.decide(false).Status, agora.Refused)
	expect(t, m.run(), "failure finished 9.50", "Shakira")
	equal(t, "refusals", m.refusals(), "deferred approval_refused")
	equal(t, "a rival", m.annGets(), "success")
}

func TestAnApprovalExpiresInRealTimeAlsoDuringAPause(t *testing.T) {
	m := open(t, cautious(worktest.Heraklion(t)).Set("heraklion/agora.JSON", `{"approvalTimeout": "200ms"}`))
	for range 3 {
		m.call()
	}
	m.must(m.Pause(m.ctx, "Xenos", "heraklion"))
	m.eventually(func(e executor.Event) bool { return e.Approval != nil && e.Approval.Status == agora.Expired })
	_, err := m.Decide(m.ctx, "heraklion", "a1", true)
	equal(t, "a late approval", agora.CodeOf(err), agora.CodeConflict)
	expect(t, m.run(), "failure finished 9.50")
	equal(t, "refusals", m.refusals(), "deferred approval_expired")
}

func TestClearingVoidsAHold(t *testing.T) {
	m := open(t, cautious(worktest.Heraklion(t)))
	m.untilHeld()
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	_, err := m.Decide(m.ctx, "heraklion", "a1", true)
	contains(t, fmt.Sprint(err), "void")
	equal(t, "a rival", m.annGets(), "success")
}

func TestAFailingConditionAsksForApproval(t *testing.T) {
	m := open(t, worktest.Heraklion(t).Set(xenosFile, `{"approval": "$seller > 3"}`))
	m.untilHeld()
	contains(t, m.pending()[0].Reason, "failed")
}

func TestATriggerDoesNotMakeABuyerPlanDuringAHold(t *testing.T) {
	w := cautious(worktest.Heraklion(t)).
		Set("heraklion/states.JSON", `{"transitions": [["planned", "entering", "waiting-for-offers"],
		["replied", "*", "success", "$goalsMet == $goalsTotal"], ["ended", "*", "failure"],
		{"trigger": "replied", "source": "*", "dest": null, "after": "evaluate"}, {"trigger": "nudge", "source": "*", "dest": null, "after": "evaluate"}]}`)
	m := open(t, w)
	m.untilHeld()
	expect(t, m.must(m.Trigger(m.ctx, "Xenos", "heraklion", "nudge")), "waiting-for-offers waiting 2.00", "approval")
	m.decide(true)
	expect(t, m.run(), "success finished 19.50")
}
