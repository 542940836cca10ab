package agent

import (
	"fmt"
	"slices"
	"sync"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/llm"
)

// Small models repeat themselves until they are cut off unless a list must end.
const (
	maxConstrainedActions = 12
	maxConstrainedItems   = 50
	maxConstrainedText    = 200
)

var shortText = anyText.with("maxLength", maxConstrainedText)

// planFields says which optional fields a plan's actions have.
type planFields struct{ details, tags, auctions bool }

// openPlans holds the schema for each planFields that has been needed.
var openPlans sync.Map

// openPlan is the same at every step, so that providers' caches keep hitting.
func (a *appraisal) openPlan() schema {
	fields := planFields{details: a.Rules.Detailed, tags: len(a.words.tags) > 0, auctions: a.bidsNow()}
	plan, known := openPlans.Load(fields)
	if !known {
		plan = fields.plan()
		openPlans.Store(fields, plan)
	}
	return plan.(schema)
}

func (f planFields) plan() schema {
	item, actions := itemSchema(anyText), action.Core()
	var more []property
	if f.details {
		item, more = detailedItem, append(more, anyBasket)
	}
	if f.tags {
		more = append(more, anyTags)
	}
	if f.auctions {
		actions, more = withBidding, append(more, anyAuction)
	}
	return planOf(action.Names[agora.Action](actions, action.Buyer), item, more...)
}

var (
	anyBasket = property{"offerIds", listOf(anyText).
			described("For BUY, in place of offerId: open offers to buy all or none of")}
	anyAuction = property{"auctionId", anyText.described(`For BID: the id of an open auction. The bid goes in "total"`)}
	anyTags    = property{"tags", listOf(anyText).described("For QUERY: ask only sellers that have all of these tags")}
)

// planOf takes more fields of an action, which are optional.
func planOf(actions []agora.Action, item schema, more ...property) schema {
	return object([]property{
		{"actions", listOf(object(append([]property{
			{"orderNo", anyNumber},
			{"action", enum(actions...)},
			{"targetAgent", anyText},
			{"topic", anyText},
			{"offerId", anyText.described("For BUY and NEGOTIATE: the id of an open offer")},
			{"quantity", anyCount.described("For QUERY: how many units")},
			{"items", listOf(item).described("For QUERY: several things to be offered together")},
			{"total", anyText.described("For NEGOTIATE: the price that you propose. For BUY: the most to pay")},
			{"until", anyText.described("For WAIT: a date or time")},
		}, more...), "offerId", "offerIds", "auctionId", "tags", "quantity", "items", "total", "until"))},
		{"results", listOf(anyText).described("What you have bought so far")},
	}, "results")
}

var detailedItem = object([]property{
	{"item", anyText}, {"variant", anyText}, {"sku", anyText}, {"gtin", anyText},
	{"size", anyText.described(`The content of one unit, such as "500 g"`)}, {"quantity", anyCount},
}, "item", "variant", "sku", "gtin", "size")

func itemSchema(name schema) schema {
	return object([]property{{"item", name}, {"variant", anyText}, {"quantity", anyCount}}, "variant")
}

// planTool declares the plan. In schema mode it admits only the actions, agents
// and offers that are valid now, and no field that costs tokens and decides nothing.
func (a *appraisal) planTool(mode llm.ReplyMode, prospects []*prospect) *llm.Function {
	var plan schema
	if mode == llm.ReplySchema {
		plan = closed(property{"actions", a.validActions(prospects)})
	} else {
		plan = a.openPlan()
	}
	return &llm.Function{Name: planFunction, Description: "Hand in your next actions.", Parameters: plan.raw()}
}

func (a *appraisal) validActions(prospects []*prospect) schema {
	var choices []schema
	for _, action := range a.Actions {
		for _, fields := range a.forms(action, prospects) {
			choices = append(choices, closed(append([]property{{"action", enum(action)}}, fields...)...))
		}
	}
	if a.allows(agora.ActionQuery) && (narrows(prospects) || a.asksInCircles()) {
		// The directory can be asked anything. This form begins with another key, or
		// a small model that has nothing left to ask sellers would slide into it.
		choices = append(choices, closed(
			property{"targetAgent", enum(a.Rules.Directory)}, property{"action", enum(agora.ActionQuery)},
			property{"topic", shortText},
		))
	}
	choices = append(choices, toolActions(a.Tools)...)
	if len(choices) == 0 {
		return listOf(closed()).with("maxItems", 0)
	}
	most := maxConstrainedActions
	if len(prospects) > 0 {
		// Enough to act on each way to a goal, to haggle over each offer, and to wait.
		enough := len(prospects) + len(a.offerIDs(a.mayHaggle)) + 1
		for _, p := range prospects {
			enough += len(p.packs)
		}
		most = min(most, enough)
	}
	return listOf(anyOf(choices...)).with("minItems", 1).with("maxItems", most)
}

// planner gathers the sets of fields that one action can have now.
type planner struct {
	*appraisal
	prospects []*prospect
	forms     [][]property
}

func (a *appraisal) forms(name agora.Action, prospects []*prospect) [][]property {
	p := &planner{appraisal: a, prospects: prospects}
	if entry, _ := action.All().Find(string(name)); entry.Forms != nil {
		entry.Forms(p)
	}
	return p.forms
}

func (p *planner) QueryForms() { p.forms = p.queryForms(p.prospects) }
func (p *planner) WaitForms()  { p.forms = [][]property{{{"topic", shortText}}} }
func (p *planner) BareForm()   { p.forms = [][]property{nil} }

func (p *planner) BuyForms() {
	ids := p.offerIDs(p.mayBuy)
	p.forms = withOffer(ids)
	if p.Rules.Detailed && len(ids) > 1 {
		basket := listOf(enum(ids...)).with("minItems", 2).with("maxItems", min(len(ids), agora.MaxOffers))
		p.forms = append(p.forms, []property{{"offerIds", basket}})
	}
}

func (p *planner) NegotiateForms() {
	p.forms = withOffer(p.offerIDs(p.mayHaggle), property{"total", amountText(p.Rules.Currency)})
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func withOffer(ids []string, more ...property) [][]property {
	if len(ids) == 0 {
		return nil
	}
	return [][]property{append([]property{{"offerId", enum(ids...)}}, more...)}
}

func (v View) offerIDs(wanted func(agora.Offer) bool) (ids []string) {
	for _, offer := range v.Offers {
		if wanted(offer) {
			ids = append(ids, offer.ID)
		}
	}
	return ids
}

// amountText admits as many decimals as the currency has.
func amountText(currency agora.Currency) schema {
	fraction := ""
	if digits := -currency.FromMinor(1).Decimal().Exponent(); digits > 0 {
		fraction = fmt.Sprintf(`(\.[0-9]{1,%d})?`, digits)
	}
	return anyText.with("pattern", "^[0-9]{1,12}"+fraction+"$")
}
