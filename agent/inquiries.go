package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// mostAskedByName is how many sellers get a QUERY each before one to "*" is sent instead.
const mostAskedByName = 8

// queryFor spells the items out in the topic too, for sellers that read only that.
func queryFor(items []agora.Item, tags []string) agora.Message {
	query := agora.Message{Action: agora.ActionQuery, Items: items, Tags: tags}
	if len(items) == 1 {
		query.Topic, query.Quantity = items[0].Name(), items[0].Quantity
		return query
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.String()
	}
	query.Topic = wording.Shorten(strings.Join(parts, ", "), agora.MaxText-1)
	return query
}

func addressed(m agora.Message, target string) agora.Message {
	m.TargetAgent = target
	return m
}

// inquiries returns a QUERY for each way to meet the goals that pass the filter.
func (b *buyer) inquiries(wanted func(goal int) bool) (queries []agora.Message) {
	seen := map[string]bool{}
	for i, goal := range b.Mandate.Goals {
		for _, way := range goal.Ways() {
			var items []agora.Item
			var tags []string
			for _, need := range way.Needs {
				items, tags = append(items, need.Item), append(tags, need.SellerTags...)
			}
			slices.Sort(tags)
			if query := queryFor(items, slices.Compact(tags)); wanted(i) && !seen[subject(query)] {
				seen[subject(query)] = true
				queries = append(queries, query)
			}
		}
	}
	return queries
}

// unasked returns the questions about some goals that are still to be put: first to the
// directory, and then to the sellers that it names.
func (b *buyer) unasked(wanted func(goal int) bool) (queries []agora.Message) {
	for _, query := range b.inquiries(wanted) {
		for _, target := range b.targets(query) {
			if b.asked[question{target, subject(query)}].times == 0 {
				queries = append(queries, addressed(query, target))
			}
		}
	}
	return queries
}

// survey asks who sells what the goals need and at what price, and follows up the leads that are due.
func (b *buyer) survey() []agora.Message {
	queries := b.unasked(func(int) bool { return true })
	if len(queries) == 0 && b.landed {
		queries = b.blindOrders()
	}
	for _, lead := range b.leads() {
		if !lead.at.After(b.Now) {
			queries = append(queries, lead.query)
		}
	}
	return queries
}

func (b *buyer) targets(query agora.Message) []string {
	answer, ok := b.named[subject(query)]
	switch {
	case !ok:
		return []string{b.Rules.Directory}
	case answer.More > 0 || len(answer.Agents) > mostAskedByName:
		return []string{agora.Everyone}
	}
	return slices.DeleteFunc(slices.Clone(answer.Agents), func(name string) bool { return b.seller(name).silent })
}

// varyingPrices returns the keys of the wares whose quotes have twice shown another price for another quantity.
func (b *buyer) varyingPrices() map[string]bool {
	changes, varying := map[string]int{}, map[string]bool{}
	for _, seller := range b.sellers {
		for _, line := range seller.prices {
			changes[line.key] += line.priceChanges()
			varying[line.key] = changes[line.key] > 1
		}
	}
	return varying
}

// comparisons puts a query about a ware whose prices vary to the other sellers that have named only one
// price for it. Otherwise each of them would look the cheapest in turn, and take a plan to ask.
func (b *buyer) comparisons(queries []agora.Message) (more []agora.Message) {
	if b.landed {
		return nil
	}
	varying := b.varyingPrices()
	for _, query := range queries {
		item := query.Items[0]
		if len(query.Items) > 1 || !varying[item.Key()] {
			continue
		}
		for _, seller := range b.sellers {
			line := seller.line(item)
			asked := slices.ContainsFunc(queries, func(q agora.Message) bool { return q.TargetAgent == seller.name })
			if line == nil || seller.silent || asked || len(line.rates) > 1 {
				continue
			}
			if _, quoted := line.rates[lotsFor(item.Quantity, line.Quantity)]; !quoted {
				more = append(more, addressed(query, seller.name))
			}
		}
	}
	return more
}

// lead is a seller's word that it will have something later, at a price not yet known.
type lead struct {
	query agora.Message
	at    time.Time
}

// leads returns those for open goals that come in time.
func (b *buyer) leads() (leads []lead) {
	for _, query := range b.inquiries(func(goal int) bool { return !b.Met[goal] }) {
		about := subject(query)
		for _, seller := range b.sellers {
			at := b.asked[question{seller.name, about}].askAgainAt
			if !at.IsZero() && (b.Mandate.Deadline.IsZero() || !at.After(b.Mandate.Deadline)) {
				leads = append(leads, lead{addressed(query, seller.name), at})
			}
		}
	}
	return leads
}
