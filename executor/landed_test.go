package executor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// shops returns a Heraklion that has only Xenos, and sellers given as names and files in turn. It starts on a Monday.
func shops(t *testing.T, xenos string, sellers ...string) worktest.Workspace {
	files := worktest.Files{
		"heraklion/agora.JSON": `{"clock": {"start": "2024-05-20T09:00:00Z"}, "rates": {"JPY": "0.0065"}, ` +
			`"replyTimeout": "1m"}`,
		xenosFile: xenos,
	}
	for pair := range slices.Chunk(sellers, 2) {
		files["heraklion/agents/"+pair[0]+".JSON"] = pair[1]
	}
	return worktest.New(t, files)
}

func ordersOf(summary executor.Summary) string {
	var orders []string
	for _, r := range summary.Receipts {
		orders = append(orders, fmt.Sprint(r.Seller, ": ", agora.ListItems(r.Items), " for ", r.Total))
	}
	slices.Sort(orders)
	return strings.Join(orders, "; ")
}

func TestTheBuyerFindsTheLowestLandedCost(t *testing.T) {
	const penAndInk = `{"budget": 100, "goals": [{"item": "pen", "quantity": 9}, "ink"]}`
	var inks []string
	for i := range 120 {
		inks = append(inks, fmt.Sprintf(`{"item": "ink", "sku": "I-%d", "price": %d}`, i, 125-i))
	}
	for name, c := range map[string]struct {
		xenos   string
		sellers []string
		want    string
	}{
		"one fee beats two bargains": {penAndInk, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 1}, {"item": "ink", "price": 6}]}`,
			"B", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 2}, {"item": "ink", "price": 3}]}`,
		}, "A: 9 × pen + 1 × ink for 20.00"},
		"the last of many lines with one name": {`{"budget": 100, "goals": ["ink"]}`, []string{
			"A", `{"catalog": [` + strings.Join(inks, ",") + `]}`,
		}, "A: 1 × ink [I-119] for 6.00"},
		"a spare pen makes shipping free": {penAndInk, []string{
			"A", `{"shipping": {"fee": 5, "freeOver": 16}, "catalog": [{"item": "pen", "price": 1}, {"item": "ink", ` +
				`"price": 6}]}`,
		}, "A: 10 × pen + 1 × ink for 16.00"},
		"only both reach the minimum total": {`{"budget": 100, "mandate": "strict", "goals": ["pen", "ink"]}`, []string{
			"A", `{"minTotal": 7, "catalog": [{"item": "pen", "price": 1}, {"item": "ink", "price": 6}]}`,
		}, "A: 1 × pen + 1 × ink for 7.00"},
		"yen": {penAndInk, []string{
			"A", `{"currency": "JPY", "shipping": {"fee": 500, "freeOver": 2000}, "catalog": [{"item": "pen", "price": 110}, ` +
				`{"item": "ink", "price": 900}]}`,
			"B", `{"catalog": [{"item": "pen", "price": 1}, {"item": "ink", "price": 6}]}`,
		}, "A: 10 × pen + 1 × ink for 13.00"},
		"pounds and grams": {`{"budget": 100, "goals": [{"item": "rice", "amount": "2.5 kg"}]}`, []string{
			"A", `{"catalog": [{"item": "rice", "size": "5 lb", "price": 5}, {"item": "rice", "size": "250 g", "price": 1}]}`,
		}, "A: 1 × rice (5 lb) + 1 × rice (250 g) for 6.00"},
		"shipping is shared with a maxPrice": {`{"budget": 100, "goals": [{"item": "pen", "maxPrice": 2}, "ink"]}`, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 1}, {"item": "ink", "price": 6}]}`,
		}, "A: 1 × pen + 1 × ink for 12.00"},
		"a second order where one would be late": {`{"budget": 100, "goals": [{"item": "pen", ` +
			`"deliverBy": "2024-05-21"}, "ink"]}`, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 1}, {"item": "ink", "price": 6, ` +
				`"leadTime": "9d"}]}`,
		}, "A: 1 × ink for 11.00; A: 1 × pen for 6.00"},
		"a slow order leaves the fast goods to the urgent goal": {`{"budget": 100, "goals": ["pen", {"item": "pen", ` +
			`"deliverBy": "2024-05-21"}]}`, []string{
			"A", `{"catalog": [{"item": "pen", "price": 5}]}`,
			"B", `{"leadTime": "9d", "catalog": [{"item": "pen", "price": 1}]}`,
		}, "A: 1 × pen for 5.00; B: 1 × pen for 1.00"},
		"one order after a restock": {`{"budget": 100, "deadline": "2024-05-30", "goals": ["pen", "ink"]}`, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 1},
				{"item": "ink", "price": 6, "stock": 0, "restock": {"at": "2024-05-22", "stock": 1}}]}`,
		}, "A: 1 × pen + 1 × ink for 12.00"},
		"haggling over the whole order": {penAndInk, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "pen", "price": 1, "floor": 0.8}, {"item": "ink", "price": 6, ` +
				`"floor": 5}]}`,
		}, "A: 9 × pen + 1 × ink for 17.20"},
		"a rival that comes down": {`{"budget": 100, "goals": ["ink"]}`, []string{
			"A", `{"shipping": {"fee": 5}, "catalog": [{"item": "ink", "price": 10}]}`,
			"B", `{"shipping": {"fee": 5}, "catalog": [{"item": "ink", "price": 11, "floor": 8}]}`,
		}, "B: 1 × ink for 13.00"},
		"a formula that is dearer for a part": {`{"budget": 100, "goals": [{"item": "pen", "quantity": 10}]}`, []string{
			"A", `{"shipping": {"fee": 1}, "catalog": [{"item": "pen", "price": "1 + 10 / $quantity"}]}`,
			"B", `{"shipping": {"fee": 1}, "catalog": [{"item": "pen", "price": 1.2, "stock": 5}]}`,
		}, "A: 10 × pen for 21.00"},
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t, shops(t, c.xenos, c.sellers...))
			equal(t, "orders", ordersOf(m.run()), c.want)
			equal(t, "refusals", m.refusals(), "")
		})
	}
}

func TestTheBuyerNamesTheTermsThatKeepAGoalOpen(t *testing.T) {
	for want, c := range map[string]struct{ xenos, terms, ware string }{
		"the earliest delivery is on Thursday 2024-05-23 09:00, after its deliverBy": {
			xenos: `"budget": 50, "goals": [{"item": "ink", "deliverBy": "2024-05-22"}]`, terms: `"leadTime": "3d",`,
		},
		"with shipping from A, the cheapest order, 11.00, is over the budget, which has 10.00 left": {
			xenos: `"budget": 10, "goals": ["ink"]`, terms: `"shipping": {"fee": 5},`,
		},
		"with shipping from A, the cheapest order, 11.00, is more than its maxPrice allows": {
			xenos: `"budget": 50, "goals": [{"item": "ink", "maxPrice": 7}]`, terms: `"shipping": {"fee": 5},`,
		},
		"with the minimum total of 25.00 USD at A, the cheapest order, 30.00, is over the budget, which has 10.00 left": {
			xenos: `"budget": 10, "goals": ["ink"]`, terms: `"minTotal": 25,`,
		},
		"an order for it would be below the minimum total of 25.00 USD at A": {
			xenos: `"budget": 50, "mandate": "strict", "goals": ["ink"]`, terms: `"minTotal": 25,`,
		},
		"with the minimum order of 4 at A, the cheapest order, 24.00, is over the budget, which has 10.00 left": {
			xenos: `"budget": 10, "goals": ["ink"]`, ware: `, "minOrder": 4`,
		},
		"the cheapest price, 11.00, is over the budget, which has 5.00 left": {
			xenos: `"budget": 5, "goals": ["ink"]`, terms: `"shipping": {"fee": 5},`,
		},
		"has no size that adds up to the amount, or no verified code": {
			xenos: `"budget": 50, "goals": [{"item": "ink", "amount": "1 l"}]`, ware: `, "size": "50 g"`,
		},
	} {
		seller := `{` + c.terms + `"catalog": [{"item": "ink", "price": 6` + c.ware + `}]}`
		got := open(t, shops(t, `{`+c.xenos+`}`, "A", seller)).run()
		expect(t, got, "failure finished 0.00", want+")")
	}
}

func TestAGoalThatIsSplitIsBoughtWholeOrNotAtAll(t *testing.T) {
	pens := func(price, stock int) string {
		return fmt.Sprintf(`{"shipping": {"fee": 1}, "catalog": [{"item": "pen", "price": %d, "stock": %d}]}`, price, stock)
	}
	for want, third := range map[string]string{"": pens(9, 0), "A: 6 × pen for 7.00; C: 4 × pen for 37.00": pens(9, 4)} {
		m := open(t, shops(t, `{"budget": 100, "goals": [{"item": "pen", "quantity": 10}]}`,
			"A", pens(1, 6), "B", `{"tags": ["b"], `+pens(2, 4)[1:], "C", third,
			"Rival", `{"budget": 100, "goals": [{"item": "pen", "quantity": 4, "sellerTags": ["b"]}]}`))
		// Xenos has B's offer when the rival buys all that B has.
		for !m.hasOffer("Xenos", "B") {
			m.call()
		}
		equal(t, "the rival's goals", m.must(m.Run(m.ctx, "Rival", "heraklion")).GoalsMet, 1)
		equal(t, "orders", ordersOf(m.run()), want)
		equal(t, "refusals", m.refusals(), "out_of_stock")
	}
}

func (m market) hasOffer(buyer, seller string) bool {
	m.t.Helper()
	file, _ := m.File(m.ctx, buyer, "heraklion") // there is none before the first call
	for _, entry := range file.Conversation {
		if entry.Message != nil && entry.Message.From == seller && len(entry.Message.Offers) > 0 {
			return true
		}
	}
	return false
}
