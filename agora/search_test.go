package agora

import (
	"fmt"
	"strings"
	"testing"
)

func wares(names ...string) (catalog []Ware) {
	for _, name := range names {
		item, variant, _ := strings.Cut(name, "/")
		catalog = append(catalog, Ware{Item: Item{Item: item, Variant: variant, Quantity: 1}})
	}
	return catalog
}

func harbour() *Directory {
	moe := wares("black olives")
	moe[0].Aliases = []string{"kalamata olives"}
	return NewDirectory([]Listing{
		{Seller: "Joe", Catalog: wares("pink olives")},
		{Seller: "Moe", Catalog: moe, Tags: []string{"organic"}},
		{Seller: "Olivia", Catalog: wares("red bull", "7 up", "beer"), Tags: []string{"drinks"}},
		{
			Seller: "Joker", Catalog: wares("Shakira concert ticket/front row", "Shakira concert ticket/back row"),
			Description: "The local event agency.",
		},
		{Seller: "Deli", Catalog: wares("mac and cheese", "jalapeño", "iPhone 15", "can opener", "φέτα")},
	})
}

func TestSearch(t *testing.T) {
	for topic, want := range map[string]string{
		"olives": "Joe Moe", "OLIVE": "Joe Moe", "black olives": "Moe", "green olives": "Joe Moe", "kalamata": "Moe",
		"Sharkira":                 "Joker",
		"a Sharkira concert tiket": "Joker",
		"events":                   "Joker",
		"drink":                    "Olivia",
		"redbull":                  "Olivia",
		"red bul":                  "Olivia",
		"3 cans of red bull":       "Olivia", "Who sells olives, red bull and Shakira tickets?": "Joe Moe Olivia Joker",
		"pink olives red bull tickets": "Joe Olivia Joker",
		"mac and cheese":               "Deli",
		"jalapenos":                    "Deli",
		"ΦΕΤΑ":                         "Deli",
		"can opener":                   "Deli",
		"red wine":                     "",
		"beef":                         "",
		"unicorns":                     "",
		"iPhone 16":                    "",
		"":                             "Joe Moe Olivia Joker Deli",
		"other agents":                 "Joe Moe Olivia Joker Deli",
		"who sells what?":              "Joe Moe Olivia Joker Deli",
	} {
		var sellers []string
		for _, match := range harbour().Search(Message{Topic: topic}) {
			sellers = append(sellers, match.Seller)
		}
		if got := strings.Join(sellers, " "); got != want {
			t.Errorf("%q finds %q, want %q", topic, got, want)
		}
	}
}

func TestAMatchCountsTheThingsItFits(t *testing.T) {
	things := map[string]int{}
	for _, match := range harbour().Search(Message{Topic: "red bull, beer and tickets"}) {
		things[match.Seller] = match.Things
	}
	if got := fmt.Sprint(things); got != "map[Joker:1 Olivia:2]" {
		t.Errorf("got %s", got)
	}
}

func TestSearchByItemsAndTagsIsExact(t *testing.T) {
	for want, query := range map[string]Message{
		"[Moe]":    {Topic: "olives", Tags: []string{"Organic"}},
		"[Olivia]": {Items: []Item{{Item: "beers"}, {Item: "Red Bull"}}},
		"[]":       {Items: []Item{{Item: "beer"}, {Item: "black olives"}}},
		"[Joker]":  {Items: []Item{{Item: "Shakira concert ticket", Variant: "back rows"}}},
	} {
		var sellers []string
		for _, match := range harbour().Search(query) {
			sellers = append(sellers, match.Seller)
		}
		if fmt.Sprint(sellers) != want {
			t.Errorf("%+v finds %v, want %s", query, sellers, want)
		}
	}
}

func TestANameIsRespeltButNeverMadeIntoOtherGoods(t *testing.T) {
	for name, want := range map[string]string{
		"front row Shakira concert ticket":  "Shakira concert ticket (front row)",
		"shakira concert tickets, back row": "Shakira concert ticket (back row)",
		"RedBull":                           "red bull", "iphone15": "iPhone 15", "kalamata olive": "kalamata olive",
		"Sharkira concert ticket": "",
		"cans of red bull":        "",
		"olives":                  "",
		"Shakira":                 "",
		"mac":                     "",
		"drinks":                  "",
		"green olives":            "",
		"iPhone 1 5":              "",
	} {
		var names []string
		for _, item := range harbour().Meant(name) {
			names = append(names, item.Name())
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("%q is read as %q, want %q", name, got, want)
		}
	}
}

func TestSearchFindsNamesWithoutSpacesAndInsideCompounds(t *testing.T) {
	var listings []Listing
	for _, name := range []string{
		"苹果", "香蕉", "青森りんご", "ข้าว", "사과", "Vollmilch", "Hafermilch", "Milchreis", "Bergkäse", "Brot", "rice",
	} {
		listings = append(listings, Listing{Seller: name, Catalog: wares(name)})
	}
	directory := NewDirectory(listings)
	for topic, want := range map[string]string{
		"3个苹果": "苹果", "我想买苹果和香蕉": "苹果 香蕉", "三个苹果": "苹果", "りんご": "青森りんご", "青森りんごを3個ください": "青森りんご", "ขอซื้อข้าว": "ข้าว",
		"사과를":               "사과",
		"Milch":             "Vollmilch Hafermilch Milchreis",
		"2 Liter Vollmilch": "Vollmilch",
		"Käse":              "Bergkäse",
		"Roggenbrot":        "Brot",
		"ice":               "", "梨": "",
	} {
		var sellers []string
		for _, match := range directory.Search(Message{Topic: topic}) {
			sellers = append(sellers, match.Seller)
		}
		if got := strings.Join(sellers, " "); got != want {
			t.Errorf("%q finds %q, want %q", topic, got, want)
		}
	}
}

func TestTheNearestNamesComeFirst(t *testing.T) {
	directory := NewDirectory([]Listing{
		{Catalog: wares("SD card reader for phones", "birthday card", "64 GB SD card", "salted butter", "tea")},
	})
	for name, want := range map[string]string{
		"128 GB SD card":  "[64 GB SD card SD card reader for phones]",
		"unsalted butter": "[salted butter]",
		"buter":           "[salted butter]",
		"coffee":          "[]",
	} {
		if got := fmt.Sprint(directory.Near(name, 2)); got != want {
			t.Errorf("near %q are %s, want %s", name, got, want)
		}
	}
}

func TestATopicMustFitExactlyOneOffer(t *testing.T) {
	offer := func(id, seller, name string, quantity int64) Offer {
		item := wares(name)[0].Item
		item.Quantity = quantity
		return Offer{ID: id, Seller: seller, Items: []Item{item}}
	}
	open := []Offer{
		offer("o1", "Joe", "pink olives", 3), offer("o2", "Moe", "black olives", 4),
		offer("o3", "Joker", "Shakira concert ticket/front row", 1),
		offer("o4", "Joker", "Shakira concert ticket/back row", 1), offer("o5", "Olivia", "red bull", 1),
		offer("o6", "Olivia", "red bull", 3),
		offer("o7", "Ann", "Shakira concert ticket/back row", 1),
	}
	for _, c := range []struct{ target, topic, want string }{
		{"moe", "olives", "o2"}, {"Moe", "", "o2"}, {"", "4 black olives from Moe", "o2"},
		{"Joker", "Sharkira ticket, back rows", "o4"},
		{"Joker", "back row ticket", "o4"}, {"Olivia", "3 cans of red bull", "o6"}, {"Joker", "offer o3", "o3"},
		{"Joker", "Shakira ticket", "ambiguous_offer"}, {"", "olives", "ambiguous_offer"},
		{"Olivia", "red bull", "ambiguous_offer"},
		{"Moe", "pink olives", "unknown_offer"}, {"Olivia", "2 red bull", "unknown_offer"},
		{"Nobody", "olives", "unknown_offer"},
		{"Ann", "Shakira concert ticket front row", "unknown_offer"},
		{"Ann", "Shakira concert ticket, front row", "unknown_offer"},
	} {
		picked, err := PickOffer(open, Message{TargetAgent: c.target, Topic: c.topic})
		if got := picked.ID + string(CodeOf(err)); got != c.want {
			t.Errorf("BUY %q from %q: %s, want %s", c.topic, c.target, got, c.want)
		}
	}
}
