package linkage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

// listing reads lines of the form "item|variant|size|gtin", and numbers them for their SKUs.
func listing(seller string, lines ...string) agora.Listing {
	l := agora.Listing{Seller: seller}
	for i, line := range lines {
		parts := strings.Split(line+"|||", "|")
		item := agora.Item{
			Item: parts[0], Variant: parts[1], Size: parts[2], GTIN: parts[3], SKU: fmt.Sprint(i + 1), Quantity: 1,
		}
		l.Catalog = append(l.Catalog, agora.Ware{Item: item})
	}
	return l
}

func brief(suggestions []Suggestion) string {
	var lines []string
	for _, s := range suggestions {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(s.Name, ": ", s.Members, " ", s.Doubt)))
	}
	return strings.Join(lines, "\n")
}

func TestTwoLinesAreJoinedDoubtedOrLeftApart(t *testing.T) {
	const sure, apart, code, otherCode = "sure", "apart", "|||4006381333931", "|||5901234123457"
	for _, c := range [][3]string{
		{"A4 paper" + code, "Kopierpapier A4" + code, sure},
		{"Copy paper A4 80g", "Paper, copy, 80 g, A4", sure},
		{"Ballpoint pens|blue", "Ball point pens blue", sure},
		{"Sticky note|yellow", "Sticky Notes (Yellow)", sure},
		{"Café beans||1 kg", "cafe beans 1000g", sure},
		{"Water 6x0,5l", "water 6 x 500 ml", sure},
		{"USB stick 64GB", "USB-Stick 64 GB", sure},
		{"USB stick 64 GB", "USB stick 128 GB", apart},
		{"USB stick|64 GB", "USB stick|128 GB", apart},
		{"Copy paper A4", "Copy paper A3", apart},
		{"Phone S21", "Phone S21+", apart},
		{"Rice||500 g", "rice, white||1 kg", apart},
		{"Stapler", "Desk lamp", apart},
		{"Stapler", "staplers", apart}, // a goal finds both already
		{"Gel pen blue" + code, "Gel pen black" + otherCode, apart},
		{"USB stick 64 GB" + code, "USB stick 128 GB" + code, "different numbers"},
		{"Rice 500 g" + code, "Reis 1 kg" + code, "different sizes"},
		{"Gel pen, blue" + code, "Blue gel pen" + otherCode, "different GTINs"},
		{"USB stick", "USB stick 64", "same numbers"},
		{"Label 10 x 20", "Label 20 x 10", "same numbers"},
		{"Hard disk 2 TB", "Hard disk 2 GB", "only alike"},
		{"Basmati rice", "Rice, basmati||500 g", "lacks a size"},
		{"Chocolate milk", "Milk chocolate", "only alike"},
		{"Heavy duty stapler", "Heavy duty staples", "only alike"},
		{"Brass water tap", "Brass water tape", "only alike"},
	} {
		got := apart
		if found := Suggest([]agora.Listing{listing("A", c[0]), listing("B", c[1])}, nil); len(found) > 0 {
			got = found[0].Doubt
		}
		if got == "" {
			got = sure
		}
		if !strings.Contains(got, c[2]) {
			t.Errorf("%q and %q: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAnEntryCoversItsOwnLinesOnly(t *testing.T) {
	a, b := listing("A", "Marker|red", "Marker|green"), listing("B", "Red marker", "Marker red wide")
	if got, want := brief(Suggest([]agora.Listing{a, b}, nil)), "Marker red: [A/1 B/1]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	a.Catalog[0].SKU = ""
	if got := brief(Suggest([]agora.Listing{a, b}, nil)); !strings.Contains(got, `"Marker" also stands for other lines`) {
		t.Errorf("without a SKU: %s", got)
	}
}

func TestANewSellerAddsToAProduct(t *testing.T) {
	products := agora.Products{"tape": {"A/1", "B/1"}}
	listings := []agora.Listing{products.Join(listing("A", "Clear tape")), products.Join(listing("B", "Klebeband"))}
	if found := Suggest(listings, products); len(found) > 0 {
		t.Errorf("suggested again: %s", brief(found))
	}
	found := Suggest(append(listings, listing("C", "Tape, clear")), products)
	if got, want := brief(found), "tape: [A/1 B/1 C/1]"; got != want || !found[0].Replaces {
		t.Errorf("got %q, want %q in place of the entry", got, want)
	}
}

// suppliers returns lists that spell the same products in their own ways. A SKU is the product's number.
func suppliers(sellers, products int) (listings []agora.Listing) {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 20+products/20)
	for i := range words {
		for range 3 {
			words[i] += string("bdfgklmnprtvz"[random.IntN(13)]) + string("aou"[random.IntN(3)])
		}
	}
	forms := []string{"%s %s %d GB", "%[2]s, %[1]s %[3]dGB", "%s-%s (%d gb)"}
	for s := range sellers {
		listings = append(listings, agora.Listing{Seller: fmt.Sprint("S", s)})
	}
	var kind, brand string
	for p := range products {
		if p%4 == 0 {
			kind, brand = words[random.IntN(len(words))], words[random.IntN(len(words))]
		}
		for s := range listings {
			item := agora.Item{Item: fmt.Sprintf(forms[s%len(forms)], brand, kind, 32<<(p%4)), SKU: fmt.Sprint(p), Quantity: 1}
			listings[s].Catalog = append(listings[s].Catalog, agora.Ware{Item: item})
		}
	}
	return listings
}

func TestSureEntriesJoinOneProductEachAndAreNotSuggestedAgain(t *testing.T) {
	const count = 2000
	listings, products := suppliers(3, count), agora.Products{}
	for _, s := range Suggest(listings, nil) {
		if s.Doubt == "" {
			products[s.Name] = s.Members
		}
	}
	skus := map[string]string{}
	for i := range listings {
		listings[i] = products.Join(listings[i])
		for _, ware := range listings[i].Catalog {
			for _, alias := range ware.Aliases {
				if _, isProduct := products[alias]; isProduct && skus[alias] != "" && skus[alias] != ware.SKU {
					t.Fatalf("%q joins the products %s and %s", alias, skus[alias], ware.SKU)
				}
				skus[alias] = ware.SKU
			}
		}
	}
	if len(products) < count*9/10 {
		t.Errorf("%d of %d products were found", len(products), count)
	}
	if again := slices.DeleteFunc(Suggest(listings, products),
		func(s Suggestion) bool { return s.Doubt != "" }); len(again) > 0 {
		t.Errorf("suggested again: %s", brief(again[:1]))
	}
}

func FuzzSuggestionsAreValidEntries(f *testing.F) {
	f.Add("Copy paper A4 80g", "Paper, copy, 80 g, A4")
	f.Add(`3" 1,5 l+`, "６x½ é")
	f.Fuzz(func(t *testing.T, a, b string) {
		if agora.CheckLabel(a) != nil || agora.CheckLabel(b) != nil || strings.Contains(a+b, "|") {
			t.Skip()
		}
		for _, s := range Suggest([]agora.Listing{listing("A", a), listing("B", b)}, nil) {
			if err := agora.CheckLabel(s.Name); err != nil || len(s.Members) == 0 {
				t.Errorf("%+v: %v", s, err)
			}
		}
	})
}

func BenchmarkSuggest(b *testing.B) {
	for _, lines := range []int{10_000, 100_000} {
		listings := suppliers(4, lines/4)
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				Suggest(listings, nil)
			}
		})
	}
}
