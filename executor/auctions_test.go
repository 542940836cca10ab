package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// saleroom has one auction "lot" of Ada's vase, or of any seller's, and a built-in buyer for each value.
func saleroom(terms string, values ...int) worktest.Files {
	files := worktest.Files{
		"saleroom/agora.JSON": `{"clock": {"start": "2024-05-20"},
			"auctions": [{"id": "lot", "item": "vase", ` + terms + `}]}`,
		"saleroom/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 55, "cost": 40, "stock": 1}]}`,
	}
	for i, value := range values {
		files[fmt.Sprintf("saleroom/agents/B%d.JSON", i)] = fmt.Sprintf(
			`{"budget": 500, "goals": [{"item": "vase", "value": %d}]}`, value)
	}
	return files
}

// runSaleroom runs all buyers to their ends, and lists the sales.
func runSaleroom(t *testing.T, w worktest.Workspace, options executor.Options) string {
	t.Helper()
	m := openWith(t, w, options)
	summaries, err := m.RunAll(t.Context(), "saleroom")
	check(t, err)
	var sales []string
	for _, s := range summaries {
		if s.Status != "finished" || s.Held != nil {
			t.Errorf("%s is %s, and holds %v: %s", s.Agent, s.Status, s.Held, s.Reason)
		}
		for _, r := range s.Receipts {
			sales = append(sales, fmt.Sprintf("%s pays %s %s", r.Buyer, r.Seller, r.Total))
		}
	}
	return strings.Join(sales, "; ")
}

func TestAVaseGoesToWhoeverValuesItMost(t *testing.T) {
	for terms, want := range map[string]string{
		`"kind": "second-price", "seller": "Ada", "reserve": 50`:            "B2 pays Ada 100.00",
		`"kind": "first-price", "seller": "Ada", "reserve": 50`:             "B2 pays Ada 150.00",
		`"kind": "english", "seller": "Ada", "reserve": 50, "increment": 5`: "B2 pays Ada 105.00",
		`"kind": "second-price", "seller": "Ada", "reserve": 120`:           "B2 pays Ada 120.00",
		`"kind": "second-price", "seller": "Ada", "reserve": 151`:           "",
	} {
		w := worktest.New(t, saleroom(terms, 60, 100, 150, 80))
		equal(t, terms, runSaleroom(t, w, executor.Options{}), want)
	}
}

func TestAuctionsEndAlikeOnPostgreSQL(t *testing.T) {
	postgres := pgtest.Start(t)
	for _, terms := range []string{
		`"kind": "second-price", "seller": "Ada", "reserve": 50`,
		`"kind": "english", "seller": "Ada", "reserve": 50, "increment": 5`,
		`"kind": "reverse", "buyer": "B1"`,
		`"kind": "double"`,
	} {
		play := func(database string) string {
			w := worktest.New(t, saleroom(terms, 60, 100, 150, 80))
			return runSaleroom(t, w, executor.Options{Database: database, Lockstep: true})
		}
		sale := play(postgres.NewDatabase())
		contains(t, sale, "pays Ada")
		equal(t, terms, sale, play(""))
	}
}

func TestTheSeedSettlesATie(t *testing.T) {
	winners := map[string]bool{}
	for seed := range int64(6) {
		play := func(lockstep bool) string {
			w := worktest.New(t, saleroom(`"kind": "second-price", "seller": "Ada"`, 90, 90, 90))
			return runSaleroom(t, w, executor.Options{Seed: seed, Lockstep: lockstep})
		}
		sale := play(true)
		equal(t, "whatever the order of the bids", play(false), sale)
		winners[sale] = true
	}
	if len(winners) < 2 {
		t.Errorf("every seed gives %v", winners)
	}
}

// So many traders are too much for one turn, both while they quote and when the losers are told.
func TestALargeDoubleAuctionTakesSeveralTurns(t *testing.T) {
	values := make([]int, 60)
	for i := range values {
		values[i] = 41 + i
	}
	files := saleroom(`"kind": "double", "priceRange": [1, 200]`, values...)
	files["saleroom/agents/Ada.JSON"] = `{"strategy": "zic",
		"catalog": [{"item": "vase", "price": 55, "cost": 40, "stock": 20}]}`
	sales := runSaleroom(t, worktest.New(t, files), executor.Options{})
	equal(t, "sales", strings.Count(sales, "pays"), 20)
}

func withSaleroomModel(t *testing.T, files worktest.Files, respond func(llmtest.Request) llmtest.Reply) (
	worktest.Workspace, *llmtest.Server,
) {
	server := llmtest.OpenAI(t, respond)
	files["models.JSON"] = fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q}}`, server.URL)
	return worktest.New(t, files), server
}

func bid(total string) llmtest.Reply {
	return llmtest.Reply{Content: `{"actions": [{"action": "BID", "auction_id": "lot", "total": "` + total + `"}]}`}
}

const modelBidder = `{"model": "m", "budget": 500, "goals": [{"item": "vase", "value": 200}]}`

func TestAModelBidsAndIsAskedAgainOnlyWhenOutbid(t *testing.T) {
	files := saleroom(`"kind": "english", "seller": "Ada", "reserve": 50, "increment": 5`, 80)
	files["saleroom/agents/Mo.JSON"] = modelBidder
	w, server := withSaleroomModel(t, files, llmtest.Script(bid("60"), bid("90")))
	equal(t, "sales", runSaleroom(t, w, executor.Options{Lockstep: true}), "Mo pays Ada 90.00")
	requests := server.Requests()
	equal(t, "calls", len(requests), 2)
	contains(t, requests[0].Prompt, `{"action": "BID"`, `"lot": 1 × "vase" from Ada`, "A bid must be 50.00 or more.",
		"It is worth 200.00 to you.")
	contains(t, requests[1].Prompt, "You have been outbid", "The best bid is 65.00.", "Money left: 500.00")
}

func TestAModelSellerQuotesAndTheBuyerDoesNotSeeIt(t *testing.T) {
	files := saleroom(`"kind": "reverse", "buyer": "B0"`, 100)
	files["saleroom/agents/Mo.JSON"] = `{"model": "m", "catalog": [{"item": "vase", "price": 60, "floor": 30}]}`
	offer := `{"actions": [{"action": "OFFER", "offers": [{"items": [{"item": "vase"}], "total": "%s"}]}]}`
	for total, want := range map[string]string{"37.25": "B0 pays Mo 37.25", "47.25": "B0 pays Ada 40.00"} {
		w, server := withSaleroomModel(t, files, llmtest.Script(llmtest.Reply{Content: fmt.Sprintf(offer, total)}))
		m := openWith(t, w, executor.Options{})
		summaries, err := m.RunAll(t.Context(), "saleroom")
		check(t, err)
		r := summaries[0].Receipts[0]
		equal(t, "the sale", fmt.Sprintf("%s pays %s %s", r.Buyer, r.Seller, r.Total), want)
		prompt := server.Requests()[0].Prompt
		contains(t, prompt, `invites you to the auction "lot"`)
		if strings.Contains(prompt, "40.00") || strings.Contains(prompt, "100.00") {
			t.Errorf("the seller is shown its rival's ask or the buyer's limit:\n%s", prompt)
		}
		file, err := m.File(t.Context(), "B0", "saleroom")
		check(t, err)
		for _, entry := range file.Conversation {
			if entry.Message != nil && entry.Message.Action == agora.ActionOffer {
				t.Errorf("the buyer is shown %+v", entry.Message)
			}
		}
	}
}

func TestAModelCanRaiseABidThatHasNotTraded(t *testing.T) {
	files := saleroom(`"kind": "double"`)
	files["saleroom/agents/Mo.JSON"] = modelBidder
	w, server := withSaleroomModel(t, files, llmtest.Script(bid("30"), bid("45")))
	equal(t, "sales", runSaleroom(t, w, executor.Options{}), "Mo pays Ada 40.00")
	contains(t, server.Requests()[1].Prompt, "The best ask is 40.00.", "Your bid of 30.00 stands.", "00:15")
}

func TestTheCatalogShowsNoPriceForGoodsThatHaveOnlyACost(t *testing.T) {
	files := saleroom(`"kind": "second-price", "seller": "Ada"`, 60)
	files["saleroom/agents/Ada.JSON"] = `{"catalog": [{"item": "vase", "cost": 40}, {"item": "jug", "price": 5}]}`
	m := open(t, worktest.New(t, files))
	wares, err := m.Catalog(t.Context(), "Ada", "saleroom", executor.Page{})
	check(t, err)
	equal(t, "the vase has a price", wares.Items[0].Price != nil, false)
	equal(t, "the jug's price", wares.Items[1].Price.String(), "5.00")
}
