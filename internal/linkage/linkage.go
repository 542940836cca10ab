// Package linkage finds the lines of different sellers' catalogs that may be one product, for a person to confirm.
//
// Lines are grouped by their GTIN first. Each is then compared with the few lines that share its rarest
// words, so the work grows with the number of lines and not with its square. Lines whose names say the
// same join one group. Of those that are merely alike, each group keeps its best partner at each seller,
// as a doubtful suggestion. Names with different figures or sizes, such as 64 GB and 128 GB, are never paired.
package linkage

import (
	"cmp"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/gtin"
)

// Line is a ware with its seller.
type Line struct {
	Seller string `json:"seller"`
	agora.Item
}

// Suggestion is an entry for an agora's products.
type Suggestion struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
	// Replaces says that an entry with this name exists, or is suggested without doubt.
	// Members then has its members too.
	Replaces bool   `json:"replaces,omitempty"`
	Lines    []Line `json:"lines"`
	// Doubt is empty if the lines have the same GTIN or say the same, and nothing speaks against them.
	Doubt string `json:"doubt,omitempty"`
}

// record is a line with all that is compared.
type record struct {
	Line
	name
	seller   int
	gtin     string
	trigrams []uint32
	// twinned says that its seller has another line that reads the same.
	twinned bool
	group   *group
}

// group is lines that are taken for one product.
type group struct {
	records []*record
	doubt   string
}

// Suggest returns what the products lack, the doubtful last. The listings must have been joined with the products.
func Suggest(listings []agora.Listing, products agora.Products) []Suggestion {
	records := read(listings)
	groupByGTIN(records)
	pairs := namesakes(records)
	joinSure(pairs)
	pairs = append(pairs, candidates(records)...)
	slices.SortStableFunc(pairs, byMerit)
	joinSure(pairs)
	entries := newEntries(records, products)
	var groups []*group
	for _, r := range records {
		if r == r.group.records[0] {
			groups = append(groups, r.group)
		}
	}
	for _, g := range groups {
		if g.doubt == "" {
			entries.suggest(g.records, "")
		}
	}
	for _, g := range groups {
		if g.doubt != "" {
			entries.suggest(g.records, g.doubt)
		}
	}
	for _, p := range bestPartners(pairs) {
		entries.suggest(slices.Concat(p.a.group.records, p.b.group.records), p.doubt)
	}
	return entries.all()
}

func read(listings []agora.Listing) (records []*record) {
	for seller, listing := range listings {
		bySignature := map[string]*record{}
		for _, ware := range listing.Catalog {
			r := &record{Line: Line{listing.Seller, ware.Item}, name: readName(ware.Item), seller: seller}
			r.gtin, r.trigrams, r.group = gtin.Key(ware.GTIN), r.name.trigrams(), &group{records: []*record{r}}
			signature := r.signature()
			if twin := bySignature[signature]; twin != nil {
				twin.twinned, r.twinned = true, true
			}
			bySignature[signature] = r
			records = append(records, r)
		}
	}
	return records
}

func groupByGTIN(records []*record) {
	first := map[string]*record{}
	for _, r := range records {
		earlier := first[r.gtin]
		switch {
		case r.gtin == "":
		case earlier == nil:
			first[r.gtin] = r
		default:
			g := earlier.group
			g.doubt = cmp.Or(g.doubt, g.objection(r))
			g.absorb(r.group)
		}
	}
}

func joinSure(pairs []pair) {
	for _, p := range pairs {
		if p.doubt == "" && p.a.group != p.b.group && p.a.group.admits(p.b.group) {
			p.a.group.absorb(p.b.group)
		}
	}
}

// objection says what speaks against a line with the group's GTIN being one of the group, or returns "".
func (g *group) objection(r *record) string {
	for _, member := range g.records[max(len(g.records)-mostCompared, 0):] {
		switch {
		case contradict(member.sizes, r.sizes):
			return "they have one GTIN, but different sizes"
		case contradict(member.figures, r.figures):
			return "they have one GTIN, but different numbers in their names"
		case member.seller == r.seller:
			return r.Seller + " gives this GTIN to several lines"
		}
	}
	return ""
}

// admits reports whether nothing is known against two groups being one.
func (g *group) admits(other *group) bool {
	if g.doubt != "" || other.doubt != "" {
		return false
	}
	for _, a := range g.records {
		for _, b := range other.records {
			if areApart(a, b) || otherGTINs(a, b) {
				return false
			}
		}
	}
	return true
}

func (g *group) sharesSeller(other *group) bool {
	return g == other || slices.ContainsFunc(g.records, func(own *record) bool {
		return slices.ContainsFunc(other.records, func(r *record) bool { return r.seller == own.seller })
	})
}

func (g *group) absorb(other *group) {
	for _, r := range other.records {
		r.group = g
	}
	g.records = append(g.records, other.records...)
}
