package exchange

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

const (
	// maxBroadcast is the most sellers that one QUERY to "*" reaches.
	maxBroadcast = 500
	// mostNamed is the most items that the directory lists for one seller, or as examples.
	mostNamed = 8
)

// Query asks the directory, one seller, or every seller that matches.
func (r *request) Query() (err error) {
	m := &r.Message
	m.Items = withNames(m.Items)
	switch agora.ID(m.TargetAgent) {
	case "", agora.ID(r.Rules.Directory):
		// The directory only searches, so it needs no count.
		m.Quantity, err = r.quantityAt(r.Roster.Directory())
		if err != nil && agora.CodeOf(err) != agora.CodeUnclear {
			return err
		}
		m.TargetAgent = r.Rules.Directory
		r.answerAsDirectory(r.search())
		return nil
	case agora.Everyone:
		m.Quantity, err = r.quantityAt(r.Roster.Directory())
		if err != nil {
			return err
		}
		return r.broadcast(r.search())
	}
	seller, err := r.Roster.ListedSeller(m.TargetAgent)
	if err != nil {
		return err
	}
	m.Quantity, err = r.quantityAt(seller.Index())
	if err != nil {
		return err
	}
	m.TargetAgent = seller.Name
	return r.ask(seller)
}

// withNames lets a code stand for the name of an item that has none, since every item that a seller is sent has one.
func withNames(items []agora.Item) []agora.Item {
	items = slices.Clone(items)
	for i, item := range items {
		items[i].Item = cmp.Or(item.Item, item.SKU, item.GTIN)
	}
	return items
}

// quantityAt reads the quantity that the buyer asks for. The names in a directory explain other numbers in its topic.
func (r *request) quantityAt(directory *agora.Directory) (int64, error) {
	quantity, err := directory.Quantity(r.Message)
	if agora.CodeOf(err) == agora.CodeUnclear {
		if count, ok := exact.GoalCount(r.Message.Topic, r.buyer.Mandate.Goals); ok {
			return count, nil
		}
	}
	return quantity, err
}

func (r *request) search() []agora.Match {
	matches := slices.DeleteFunc(r.Roster.Directory().Search(r.Message), func(m agora.Match) bool {
		return r.Presence.isOffline(r.Roster.ByID(agora.ID(m.Seller)))
	})
	r.work.addSearch(r.Message)
	r.work.add(len(matches) / readsPerUnit)
	r.Order.rankMatches(r.buyer.Agent, matches)
	return matches
}

func (r *request) broadcast(matches []agora.Match) error {
	if len(matches) == 0 {
		r.answerAsDirectory(nil)
	}
	var sellers []string
	for _, match := range matches[:min(len(matches), maxBroadcast)] {
		sellers = append(sellers, match.Seller)
	}
	return r.askEach(sellers)
}

func (r *request) answerAsDirectory(matches []agora.Match) {
	named := matches[:min(len(matches), r.Rules.SearchResults)]
	answer := agora.Message{Action: agora.ActionAnswer, ReplyTo: r.Message.ID, More: len(matches) - len(named)}
	var sentences []string
	for _, match := range named {
		answer.Agents, sentences = append(answer.Agents, match.Seller), append(sentences, describe(match))
		if shown := r.Reputations.shown(match.Seller); shown != nil {
			sentences = append(sentences, fmt.Sprintf("Its reputation is %g.", shown.Score))
		}
	}
	if answer.More > 0 {
		sentences = append(sentences, fmt.Sprintf("%d more sellers match.", answer.More))
	}
	if len(matches) == 0 && len(r.Roster.Directory().Search(r.Message)) > 0 {
		answer.Code = agora.CodeNoReply
		sentences = append(sentences, "All who sell that are offline now.")
	} else if len(matches) == 0 {
		sentences = append(sentences, r.explainNoMatch())
	}
	answer.Text = strings.Join(sentences, " ")
	answer = r.stamp(answer, r.Rules.Directory)
	r.Replies, r.found = append(r.Replies, answer), found{answer.ID, named}
}

// describe names the wares that matched, or the first ones if only the seller did.
func describe(match agora.Match) string {
	wares := match.Catalog
	if len(match.Wares) > 0 {
		wares = nil
		for _, ware := range match.Wares {
			wares = append(wares, match.Catalog[ware.Index])
		}
	}
	var items []string
	for _, ware := range wares {
		if len(items) < mostNamed && !slices.Contains(items, ware.Item.Item) {
			items = append(items, ware.Item.Item)
		}
	}
	if len(items) == 0 {
		return match.Seller + " lists nothing yet."
	}
	return fmt.Sprintf("%s sells %s.", match.Seller, strings.Join(items, ", "))
}

var speaksOfMeans = regexp.MustCompile(
	`(?i)\b(?:budget|left|remaining|spend|afford|at most|max|maximum|only have|have only)\b`)

// withoutBudget keeps a model from giving its budget away in a topic. A bid is
// its own to name, even one that happens to be all that it has.
func (r *request) withoutBudget(topic string) string {
	budget := r.buyer.Budget()
	return r.Rules.Currency.Replace(topic, agora.Withheld, func(m agora.Mention) bool {
		secret := m.Amount.Equal(budget.Limit) || m.Amount.Equal(budget.Remaining(r.buyer.Spent))
		return secret && !budget.Unlimited &&
			(m.Marked && r.Message.Action != agora.ActionNegotiate || speaksOfMeans.MatchString(topic))
	})
}
