package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// pantry is a market with details, in which a model that is held to its schema plays Xenos or Kai.
func pantry(t *testing.T, player string, replies ...llmtest.Reply) (worktest.Workspace, *llmtest.Server) {
	server := llmtest.OpenAI(t, llmtest.Script(replies...))
	return worktest.New(t, worktest.Files{
		"heraklion/agora.JSON": `{"clock": {"start": "2024-05-20T09:00:00Z"}, "rates": {"EUR": "1.10"}}`,
		"heraklion/agents/Kai.JSON": `{"currency": "EUR", "leadTime": "2d", "shipping": {"fee": 4, "freeOver": 50}, "catalog": [
			{"item": "rice", "sku": "R-1", "size": "1 kg", "price": 2, "floor": 1.5, "tiers": [{"from": 10, "price": 1.8}]},
			{"item": "rice", "sku": "R-5", "size": "500 g", "price": 1.2}]}`,
		"heraklion/agents/Slow.JSON": `{"leadTime": "9d", "catalog": [{"item": "rice", "size": "5 kg", "price": 1}]}`,
		xenosFile:                    `{"budget": 20, "task": "Get 2.5 kg of rice here by Friday."}`,
	}).With(modelsFile(server, `"replyMode": "schema"`)).Set("heraklion/agents/"+player+".JSON", `{"model": "m"}`), server
}

func TestAModelBuysAnAmountByADay(t *testing.T) {
	w, server := pantry(t, "Xenos",
		llmtest.Reply{
			Content: `{"goals": [{"item": "rice", "amount": "2.5 kg", "deliverBy": "2024-05-24"}], "deadline": ""}`,
		},
		plan("QUERY|*|rice"),
		plan("QUERY|*|3 × rice (1 kg)", `{"action": "QUERY", "targetAgent": "Kai", "items": [{"sku": "R-1", `+
			`"quantity": 2}, {"item": "rice", "size": "0.5 kg", "quantity": 1}]}`),
		plan(`{"action": "BUY", "offerId": "o5"}`),
	)
	expect(t, open(t, w).run(), "success finished 10.12")
	asked := server.Requests()
	contains(t, asked[0].Body, `"amount"`, `"deliverBy"`)
	contains(t, asked[1].Prompt, "2.5 kg of rice delivered by Friday 2024-05-24", "includes shipping")
	contains(t, asked[2].Prompt, "includes 4.40 shipping, arrives Wednesday 2024-05-22 09:00", "too late for its goal",
		"ships free from 50.00 EUR", "at 1.80 from 10 units", "1 EUR is 1.1 USD", "2.5 kg is still needed")
	// The schema admits the packs that make up the amount.
	_, schema, _ := strings.Cut(asked[2].Body, `"response_format"`)
	contains(t, schema, `"3 × rice (1 kg)"`, `"2 × rice (1 kg)"`, `"5 × rice (500 g)"`, `"sku"`)
}

func TestAModelSellerPricesTheGoodsAndTheMarketAddsTheShipping(t *testing.T) {
	offer := func(total string) llmtest.Reply {
		return plan(`{"action": "OFFER", "offers": [{"items": [{"item": "rice", "sku": "R-1", "quantity": 2}], "total": "` +
			total + `"}]}`)
	}
	w, server := pantry(t, "Kai", offer("3.29"), offer("3.30"))
	w.Set(xenosFile, `{"goals": [{"sku": "R-1", "quantity": 2}], "haggle": false}`)
	summary := open(t, w).run()
	expect(t, summary, "success finished 7.70")
	r := summary.Receipts[0]
	equal(t, "receipt", fmt.Sprintln(r.Currency, r.Shipping, r.Items[0].UnitPrice), "USD 4.40 1.65\n")
	contains(t, server.Requests()[0].Prompt, `sku "R-1", size "1 kg"`,
		"your price is 4.40 and your lowest price is 3.30", "goods alone")
	contains(t, server.Requests()[1].Prompt, "below your lowest price")
}

func TestAnAgoraWithoutDetailsShowsNoneAndIgnoresAModelsOwn(t *testing.T) {
	replies := story()
	replies[3] = plan(`{"action": "QUERY", "targetAgent": "Olivia", "items": [{"item": "red bull", "quantity": 3, ` +
		`"size": "can", "sku": "RB"}]}`)
	w, server := withModel(t, llmtest.Script(replies...))
	m := open(t, w)
	expect(t, m.run(), "success finished 19.50")
	seen := fmt.Sprint(m.ledger()[0].Currency, m.ledger()[0].Items[0].UnitPrice != nil)
	equal(t, "currency and unit price", seen, "false")
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "sku") || strings.Contains(request.Body, "shipping") {
			t.Errorf("a request has details: %s", request.Body)
		}
	}
}
