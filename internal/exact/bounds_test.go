package exact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

// bundle returns an offer with the most lines, and a topic that names them backwards, each after some words.
func bundle(id int, before string) (offer agora.Offer, topic string) {
	offer = agora.Offer{ID: fmt.Sprint("o", id), Seller: "Moe"}
	parts := make([]string, maxLines)
	for i := range parts {
		name := fmt.Sprintf("size %d screw", id*100+i)
		offer.Items = append(offer.Items, agora.Item{Item: name, Quantity: 1})
		parts[len(parts)-1-i] = before + name
	}
	return offer, strings.Join(parts, ", ")
}

func TestALargeOfferCanBeNamedInAnyOrder(t *testing.T) {
	if offer, topic := bundle(1, "the "); !isNamed(offer, topic) {
		t.Error("the topic does not name the offer")
	}
}

func TestATopicWithTooManyAmountsIsRefused(t *testing.T) {
	amounts, err := amountsIn(strings.Repeat("1$, ", maxAmounts), nil, dollars)
	if len(amounts) != maxAmounts || err != nil {
		t.Errorf("got %d amounts and %v", len(amounts), err)
	}
	if _, err := amountsIn(strings.Repeat("1$, ", maxAmounts+1), nil, dollars); agora.CodeOf(err) != agora.CodeUnclear {
		t.Errorf("got %v", err)
	}
}

func TestNamesAreBlankedInAnyCase(t *testing.T) {
	got := blankNames("ΚΆΡΤΑ 20$ or κάρτα 20$ for 5$", []agora.Item{{Item: "Κάρτα 20$"}})
	if blank := "_" + strings.Repeat(" ", len("κάρτα 20$")-1); got != blank+" or "+blank+" for 5$" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkHardTopics(b *testing.B) {
	choice := Choice{Currency: dollars}
	for id := range 100 {
		offer, _ := bundle(id, "")
		choice.Open = append(choice.Open, offer)
	}
	b.Run("prices among 5000 lines", func(b *testing.B) {
		for b.Loop() {
			_, _ = choice.Purchase(agora.Message{Action: agora.ActionBuy, Topic: strings.Repeat("1$ per screw, ", 280)})
		}
	})
	b.Run("fillers before each line", func(b *testing.B) {
		offer, topic := bundle(1, strings.Repeat("a ", 30))
		for b.Loop() {
			isNamed(offer, topic)
		}
	})
	b.Run("a bid of 600 words", func(b *testing.B) {
		subject := OfferSubject(choice.Open[0])
		for b.Loop() {
			_, _, _ = subject.Bid(strings.Repeat("scrwe ", 600)+"for 5$", choice.Currency)
		}
	})
}
