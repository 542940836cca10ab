package exchange

import (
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

func (e *errand) query() (err error) {
	m := &e.Message
	switch agora.ID(m.TargetAgent) {
	case "", agora.ID(e.Rules.Directory):
		// The directory only searches, so it needs no count.
		m.Quantity, err = e.quantityAt(e.Directory())
		if err != nil && agora.CodeOf(err) != agora.CodeUnclear {
			return err
		}
		m.TargetAgent = e.Rules.Directory
		e.answerAsDirectory(e.search())
		return nil
	case agora.Everyone:
		m.Quantity, err = e.quantityAt(e.Directory())
		if err != nil {
			return err
		}
		return e.broadcast(e.search())
	}
	seller, err := e.listedSeller(m.TargetAgent)
	if err != nil {
		return err
	}
	m.Quantity, err = e.quantityAt(seller.index())
	if err != nil {
		return err
	}
	m.TargetAgent = seller.Name
	return e.ask(seller)
}

// quantityAt reads the quantity that the buyer asks for. The names in a directory explain other numbers in its topic.
func (e *errand) quantityAt(directory *agora.Directory) (int64, error) {
	quantity, err := directory.Quantity(e.Message)
	if agora.CodeOf(err) == agora.CodeUnclear {
		if count, ok := exact.GoalCount(e.Message.Topic, e.buyer.Mandate.Goals); ok {
			return count, nil
		}
	}
	return quantity, err
}

func (e *errand) search() []agora.Match {
	matches := slices.DeleteFunc(e.Directory().Search(e.Message), func(m agora.Match) bool {
		return e.isOffline(e.everyone().byID[agora.ID(m.Seller)])
	})
	e.rankMatches(e.buyer.Agent, matches)
	return matches
}

func (e *errand) broadcast(matches []agora.Match) error {
	if len(matches) == 0 {
		e.answerAsDirectory(nil)
	}
	for _, match := range matches[:min(len(matches), maxBroadcast)] {
		if err := e.ask(e.everyone().byID[agora.ID(match.Seller)]); err != nil {
			return err
		}
	}
	return nil
}

func (e *errand) answerAsDirectory(matches []agora.Match) {
	named := matches[:min(len(matches), e.Rules.SearchResults)]
	answer := agora.Message{Action: agora.ActionAnswer, ReplyTo: e.Message.ID, More: len(matches) - len(named)}
	var sentences []string
	for _, match := range named {
		answer.Agents, sentences = append(answer.Agents, match.Seller), append(sentences, describe(match))
	}
	if answer.More > 0 {
		sentences = append(sentences, fmt.Sprintf("%d more sellers match.", answer.More))
	}
	if len(matches) == 0 && len(e.Directory().Search(e.Message)) > 0 {
		sentences = append(sentences, "All who sell that are offline now.")
	} else if len(matches) == 0 {
		sentences = append(sentences, "Nobody here sells that.")
		if items := e.Directory().ItemNames(e.Message.Topic, mostNamed); len(items) > 0 {
			sentences = append(sentences, "On sale are, for example: "+strings.Join(items, ", ")+".")
		}
	}
	answer.Text = strings.Join(sentences, " ")
	e.Replies = append(e.Replies, e.stamp(answer, e.Rules.Directory))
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

var speaksOfMeans = regexp.MustCompile(`(?i)\b(?:budget|left|remaining|spend|afford|at most|max|maximum|only have|have only)\b`)

// withoutBudget keeps a model from giving its budget away in a topic. A bid is
// its own to name, even one that happens to be all that it has.
func (e *errand) withoutBudget(topic string) string {
	budget := e.buyer.Budget()
	return e.Rules.Currency.Replace(topic, agora.Withheld, func(m agora.Mention) bool {
		secret := m.Amount.Equal(budget.Limit) || m.Amount.Equal(budget.Remaining(e.buyer.Spent))
		return secret && !budget.Unlimited && (m.Marked && e.Message.Action != agora.ActionNegotiate || speaksOfMeans.MatchString(topic))
	})
}
