package web_test

import (
	"testing"

	"github.com/agora/agora/internal/access"
)

func (p tab) tick(selector string) {
	p.t.Helper()
	p.until(`(e => (e?.click(), e?.checked))(document.querySelector(%s))`, selector)
}

func TestAnAdminSettlesDisputes(t *testing.T) {
	s := serveTeam(t, `{}`)
	admin, ralph := s.token(access.Admin), s.tokenOf("Ralph")
	for _, id := range []string{"r1", "r2", "r3"} {
		s.buy("Desks", "Acme", "1 toner")
		s.send("Desks", `"action": "REJECT", "orderId": %q, "text": "It <i>leaks</i>."`, id)
	}
	s.buy("Desks", "Slow", "1 stapler")
	p := s.open(office + "/orders/r1")
	p.signInWith(ralph)
	p.shows("main", "An admin can settle the dispute")
	p.lacks("main form, nav .count")
	p.press("Sign out")
	p.signInWith(admin)

	p.shows(".stats", "$72.00 in escrow", "May 27", "Refunded then, unless settled")
	p.shows("[aria-label=Ordered]", "1 × $60.00", "Shipping$12.00")
	p.shows("[aria-label=Delivered]", "As ordered", "1 × toner")
	p.shows("nav .count", "3")
	p.tick("[value=part]")
	for typed, cause := range map[string]string{"7,500": "ambiguous", "750": "more than the 72.00", "7 €": "currency"} {
		p.fill("[name=refund]", typed)
		p.press("Settle")
		p.shows("form [role=alert]", cause)
		p.until(`document.activeElement.name === "refund"`)
	}
	p.accessible("dispute")
	p.fill("[name=refund]", "7,50")
	p.fill("[name=text]", "It leaks a little.")
	p.press("Settle")
	p.shows(".outcome", "The dispute is settled", "Desks has $7.50 back, and Acme gets $64.50")
	p.until(outcomeHasFocus)
	s.send("Desks", `"action": "RATE", "orderId": "r1", "stars": 3`)
	p.shows(".order-steps", "Acme delivered", "It <i>leaks</i>.", "$7.50 went back", "It leaks a little.", "gave 3 stars")
	p.shows(".stats", "$64.50 paid to Acme, $7.50 refunded", "3 of 5 stars")
	p.accessible("order")

	p.press("Orders")
	p.shows(".records li:first-child", "stapler", "due May 23", "Paid")
	p.accessible("orders")
	p.press("2 disputes")
	p.counts(".records li", 2)
	p.press("1 × toner")
	p.tick("[value=full]")
	p.press("Settle")
	p.shows(".title", "Order r3", "Refunded")
	p.visit(office + "/orders/r2")
	p.tick("[value=none]")
	p.press("Settle")
	p.shows(".outcome", "Desks has $0.00 back, and Acme gets $72.00")
	p.lacks("nav .count")
	p.press("Orders")
	p.set("select", "refunded")
	p.counts(".records li", 1)
	p.set("select", "cancelled")
	p.shows("main", "No order matches")
}

func TestReceiptsLeadToOrdersAndSellersShowTheirRecord(t *testing.T) {
	s := serveTeam(t, `{}`)
	s.buy("Desks", "Corner", "1 pencil")
	s.buy("Desks", "Acme", "1 toner")
	p := s.open(office)
	p.shows(".stalls > li", "Acme", "No record yet", "Balance$0.00", "$72.00 in escrow")
	s.send("Desks", `"action": "ACCEPT", "orderId": "r2"`)
	s.send("Desks", `"action": "RATE", "orderId": "r2", "stars": 5`)
	p.shows(".stalls > li", "Acme", "667", "5 of 5 stars", "1 of 1 completed", "Balance$72.00")
	p.accessible("market-with-escrow")
	p.press("1 × toner")
	p.shows(".title", "Order r2", "Completed", "Desks (for Ralph) bought from Acme")

	p.press("Acme")
	p.shows(".stats", "667", "From 1 closed order", "Balance$72.00")
	p.accessible("seller-with-escrow")
	p.press("See all")
	p.counts(".records li", 1)
	p.press("seller: Acme")
	p.counts(".records li", 2)

	p.visit(office + "/agents/Desks")
	p.shows(".timeline", "1 × toner from Acme Order r2")
	p.look("buyer-with-escrow")
	p.press("Order r1")
	p.shows(".stats", "Accepted then, unless rejected")
}
