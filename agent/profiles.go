package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
)

// mostTagsShown bounds the tags that are told of one seller.
const mostTagsShown = 20

// profile is what a seller's answers tell of it: its tags, its terms and its prices that depend on the quantity.
type profile struct {
	tags   []string
	terms  agora.Terms
	prices map[string]agora.Quote // by key
}

// profiles are by seller.
type profiles map[string]*profile

// profiles covers the sellers of the open offers. It takes the tags from the seller's message, since those on an
// offer are the ones that the goals ask for, and would give hidden goals away.
func (a *appraisal) profiles() profiles {
	sellers := profiles{}
	for _, offer := range a.Offers {
		if sellers[offer.Seller] == nil {
			sellers[offer.Seller] = &profile{prices: map[string]agora.Quote{}}
		}
	}
	for i := range a.Talk {
		line := &a.Talk[i]
		seller := sellers[line.From]
		if seller == nil {
			continue
		}
		seller.tags = line.Tags
		if line.Terms != (agora.Terms{}) {
			seller.terms = line.Terms
		}
		for _, listed := range line.Prices {
			if len(listed.Tiers) > 0 || listed.MinOrder > 0 {
				seller.prices[listed.Key()] = listed
			}
		}
	}
	for name, seller := range sellers {
		if len(seller.tags)+len(seller.prices) == 0 && seller.terms == (agora.Terms{}) {
			delete(sellers, name) // there is nothing to say of it
		}
		if len(seller.tags) > mostTagsShown {
			seller.tags = a.wantedFirst(seller.tags)
		}
	}
	return sellers
}

// wantedFirst moves the tags that the goals or the task name to the front, so that they survive a cut.
func (a *appraisal) wantedFirst(tags []string) []string {
	wanted := a.words.tags
	if a.Mandate.ScoreOnly {
		wanted = a.words.mentioned
	}
	var first, rest []string
	for _, tag := range tags {
		if slices.ContainsFunc(wanted, func(other string) bool { return strings.EqualFold(tag, other) }) {
			first = append(first, tag)
		} else {
			rest = append(rest, tag)
		}
	}
	return append(first, rest...)
}

// beside words what bears on an offer, to follow it on its line.
func (sellers profiles) beside(offer agora.Offer, rules agora.Rules) string {
	seller := sellers[offer.Seller]
	if seller == nil {
		return ""
	}
	var parts []string
	if len(seller.tags) > 0 {
		parts = append(parts, describeTags(seller.tags))
	}
	answer := agora.Message{Terms: seller.terms, Offers: []agora.Offer{offer}}
	for i := 0; len(seller.prices) > 0 && i < len(offer.Items); i++ {
		if listed, known := seller.prices[offer.Items[i].Key()]; known {
			answer.Prices = append(answer.Prices, listed)
		}
	}
	parts = slices.Concat(parts, describeTerms(answer, rules))
	if len(parts) == 0 {
		return ""
	}
	return ". The seller " + strings.Join(parts, "; ") + "."
}

func describeTags(tags []string) string {
	if more := len(tags) - mostTagsShown; more > 0 {
		return fmt.Sprintf("has the tags %s and %d more", quoteEach(tags[:mostTagsShown]), more)
	}
	return "has the tags " + quoteEach(tags)
}
