package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

const outcomeHasFocus = `document.activeElement.matches(".outcome")`

func TestAWebhooksLinkLeadsThroughSigningInToOnePurchase(t *testing.T) {
	s := serveTeam(t, `{}`)
	ralph, mona := s.tokenOf("Ralph"), s.tokenOf("Mona")
	s.buy("Printer", "Acme", "1 toner")
	s.buy("Chairs", "Acme", "2 desk chair")
	p := s.open(office + "/approvals/a2")
	p.do(chromedp.EmulateViewport(phoneWidth, 640))
	p.signInWith(mona)
	p.shows("main", "This approval is not yours", "signed in as Mona")
	p.accessible("approval-not-yours")
	p.press("Use another token")
	p.signInWith(ralph)

	p.shows(".review", "Approve this purchase?", "Chairs (for Ralph) wants to pay Acme$372.00",
		"2 × $180.00$360.00", "Shipping$12.00", "asks before paying more than $100",
		"Buyer's budget$628.00 left", "Owner's limit$528.00 left", "renews on Jun 1")
	// Both buttons can be hit without scrolling.
	p.until(`[...document.querySelectorAll(".verdicts button")].map(e => e.getBoundingClientRect())
		.filter(box => box.height >= 48 && box.bottom <= innerHeight).length === 2`)
	p.accessible("approval")
	p.fill("[name=comment]", "For the <b>new</b> hires")
	p.press("Approve")
	p.shows(".review", "You have approved this purchase", "Approved by Ralph on", "For the <b>new</b> hires")
	p.until(outcomeHasFocus)
	p.accessible("approval-approved")

	p.do(chromedp.Reload())
	p.shows("h1", "This purchase was already approved")
	p.lacks(".verdicts")
	p.press("r1")
	p.shows(".order-steps", "Chairs paid $372.00 into escrow", "approved by Ralph")

	// What happens elsewhere takes the buttons away.
	s.buy("Chairs", "Acme", "1 desk chair")
	p.visit(office + "/approvals/a3")
	p.shows(".verdicts", "Approve $192.00")
	must(t, s.ClearConversation(t.Context(), "Chairs", "office"))
	p.shows(".review", "no longer needed", "Nothing was paid")
	p.lacks(".verdicts")
	p.visit("#/agoras/annex/approvals/a1")
	p.shows("main", "This agora is not yours")
}

func TestALinkToAnExpiredApprovalSaysSo(t *testing.T) {
	s := serveTeam(t, `{"approvalTimeout": "10ms"}`)
	s.buy("Printer", "Acme", "1 toner")
	p := s.open(office + "/approvals/a1")
	p.shows(".review", "This approval has expired", "Nothing was paid", "asks before every purchase")
	p.lacks(".verdicts")
	p.look("approval-expired")
	p.visit(office + "/approvals/a7")
	p.shows("main", "There is no approval a7")
}

func TestAPurchaseFromASellerInDisgraceCanOnlyBeRefused(t *testing.T) {
	s := serveTeam(t, `{}`)
	s.buy("Printer", "Rogue", "1 ruler")
	s.buy("Desks", "Rogue", "1 ruler")
	p := s.open(office + "/approvals/a1")
	p.shows(".verdicts [aria-disabled=false]", "Approve")
	s.send("Desks", `"action": "REJECT", "orderId": "r1", "text": "That is no ruler."`)
	p.shows(".review", "can only be refused, since the reputation of Rogue has fallen")
	p.shows(".verdicts [aria-disabled=true]", "Approve")
	p.look("approval-obstacle")
	p.visit(office + "/orders/r1")
	p.shows("main", "Not as ordered", "$2.00 went back to Desks")
	p.look("order-refunded")

	// The focus stays in the content when somebody else decides.
	p.visit(office + "/approvals")
	p.until(`(e => (e?.focus(), e))(document.querySelector(".approval .primary"))`)
	_, err := s.Decide(t.Context(), "office", "a1", false)
	must(t, err)
	p.until(`!document.querySelector(".approval") && document.activeElement.matches("main")`)
}

func TestTheInboxKeepsTheFocusAndAHistory(t *testing.T) {
	s := serveTeam(t, `{}`)
	admin := s.token(access.Admin)
	for range 10 {
		s.buy("Printer", "Corner", "1 pencil")
		pending, err := s.Approvals(t.Context(), "office", executor.Page{})
		must(t, err)
		_, err = s.DecideWith(t.Context(), "office", pending.Items[0].ID, executor.Decision{By: "Mona"})
		must(t, err)
	}
	s.buy("Printer", "Acme", "1 toner")
	s.send("Chairs", `"action": "QUERY", "targetAgent": "Acme", "topic": "1 desk chair"`)
	s.send("Chairs", `"action": "QUERY", "targetAgent": "Slow", "topic": "2 stapler"`)
	s.send("Chairs", `"action": "BUY", "offerIds": ["o12", "o13"]`)
	p := s.open(office + "/approvals/a12")
	p.signInWith(admin)
	p.shows(".review", "wants to pay Acme and Slow$210.00", "From Acme", "From Slow", "Delivery by May 23",
		"in the tier from 2 units")
	p.look("approval-basket")

	p.press("Approvals")
	p.counts(".approval", 2)
	p.press("Add a comment")
	p.fill(".approval input:focus", "We have some")
	p.accessible("approvals")
	p.press("Refuse")
	p.shows(".outcome", "Refused. Printer does not pay Acme $72.00")
	p.until(outcomeHasFocus + ` && document.activeElement.nextElementSibling.matches(".approval")`)
	p.shows(".records li:first-child", "1 × toner", "Refused by admin (t1) on", "We have some")
	p.press("Approve")
	p.shows(".outcome", "Approved. Chairs has paid")
	p.until(outcomeHasFocus)
	p.shows(".records li:first-child", "stapler", "Approved by admin (t1)")
	p.look("approvals-decided")

	p.counts(".records li", 10)
	p.press("Older")
	p.counts(".records li", 2)
	p.shows(".records li", "Refused by Mona")
	p.press("Newer")
	p.counts(".records li", 10)
}
