package agora

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/search"
)

func TestNoCatalogOrTopicHidesAWordThatIsSpeltRight(t *testing.T) {
	cases := []string{"unknown words", "near-identical words", "long words", "one endless word", "no spaces"}
	for _, name := range cases {
		listings, topic := hardCases[name]()
		directory := NewDirectory(append(listings, Listing{Seller: "Moe", Catalog: wares("black olives")}))
		phrases := strings.Split(topic, ", ")
		topic = strings.Join(append(phrases[:min(len(phrases), maxPhrases-1)], "black olives"), ", ")
		found := directory.Search(Message{Topic: topic})
		if !slices.ContainsFunc(found, func(m Match) bool { return m.Seller == "Moe" }) {
			t.Errorf("%s: the olives were not found", name)
		}
	}
}

func TestATypoIsFoundAmongManyWords(t *testing.T) {
	listings, _ := hardCases["unknown words"]()
	directory := NewDirectory(append(listings, Listing{Seller: "Joker", Catalog: wares("Shakira concert ticket")}))
	found := directory.Search(Message{Topic: "Sharkira concrt tiket"})
	if len(found) != 1 || found[0].Seller != "Joker" {
		t.Errorf("found %d sellers", len(found))
	}
}

func TestTheLongestShoppingListIsReadAmongManyLines(t *testing.T) {
	if testing.Short() {
		t.Skip("it indexes 100,000 lines")
	}
	l := NewDirectory(priceLists(100, 1000)).lookup()
	phrases := l.readTopic(joined(maxPhrases, ", ", func(i int) string { return fmt.Sprint(i+2, " brass screws") }))
	found := l.search(phrases, 0, search.Loosely)
	if len(found) != 100 || found[0].Things != maxPhrases || l.Exhausted() {
		t.Errorf("found %d sellers, and the limit was passed: %v", len(found), l.Exhausted())
	}
}

func TestPastTheLimitOnWorkNothingIsGuessed(t *testing.T) {
	listings, topic := hardCases["aliases"]()
	_, err := NewDirectory(listings).Quantity(Message{Topic: topic})
	if CodeOf(err) != CodeUnclear || !strings.Contains(err.Error(), "too much work") {
		t.Errorf("the quantity: %v", err)
	}
	listings, topic = hardCases["near-identical words"]()
	var open []Offer
	for i, ware := range listings[0].Catalog {
		open = append(open, Offer{ID: fmt.Sprint("o", i), Seller: "Hoarder", Items: []Item{ware.Item}})
	}
	_, err = PickOffer(open, Message{Action: ActionBuy, Topic: strings.ReplaceAll(topic, ", ", "; ")})
	if CodeOf(err) != CodeUnclear || !strings.Contains(err.Error(), `too much work; name the offer in "offerId"`) {
		t.Errorf("the offer: %v", err)
	}
}

func TestSearchByItemsFindsWhatIsTheSameName(t *testing.T) {
	for wanted, listed := range map[string]string{
		"knives": "Knife", "berries": "berry", "men shirt": "mens  shirts", "quiz": "quizzes",
		"???": "???", "ΦΈΤΑ": "φέτα",
	} {
		directory := NewDirectory([]Listing{{Catalog: wares("tea", listed)}})
		if len(directory.Search(Message{Items: []Item{{Item: wanted}}})) != 1 {
			t.Errorf("%q does not find %q", wanted, listed)
		}
	}
}

func TestADirectoryThatWasChangedAnswersAsANewOne(t *testing.T) {
	words := strings.Fields(`olive olives oliev black red bull redbull milch vollmilch milchreis
		7 up 苹果 买苹果 ticket tiket`)
	b := newBabble(latin)
	text := func(most int) string {
		return joined(b.IntN(most+1), " ", func(int) string { return words[b.IntN(len(words))] })
	}
	answers := func(d *Directory, topic string) []any {
		found := slices.Concat(d.Search(Message{Topic: topic}), d.Search(Message{Items: []Item{{Item: topic}}}))
		for i := range found {
			found[i].index = 0
		}
		quantity, err := d.Quantity(Message{Topic: topic})
		return []any{found, quantity, err, d.Meant(topic), d.Near(topic, 3), d.ItemNames(topic, 4)}
	}
	index, listed := new(search.Index), map[string]Listing{}
	for change := range 400 {
		listing := Listing{Seller: b.word(1), Description: text(1)}
		for range b.IntN(3) {
			item := Item{Item: text(2), Variant: text(1), Aliases: strings.Fields(text(2))}
			listing.Catalog = append(listing.Catalog, Ware{Item: item})
		}
		// Listing and removing take turns, so that words both come and go.
		if change/50%2 == 1 {
			index = index.Without(listing.Seller)
			delete(listed, listing.Seller)
		} else {
			index = index.With((*search.Index)(NewDirectory([]Listing{listing})))
			listed[listing.Seller] = listing
		}
		byName := func(a, b Listing) int { return strings.Compare(a.Seller, b.Seller) }
		fresh := NewDirectory(slices.SortedFunc(maps.Values(listed), byName))
		for range 5 {
			topic := text(3)
			if got, want := answers((*Directory)(index), topic), answers(fresh, topic); !reflect.DeepEqual(got, want) {
				t.Fatalf("after change %d, %q gives\n%v, want\n%v", change, topic, got, want)
			}
		}
	}
}
