package linkage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/prose"
)

// entries turns groups of lines into entries of products that cover those lines and no others.
type entries struct {
	// products are the agora's, with what has been suggested without doubt.
	products agora.Products
	// productOf holds the product that a line is in, or is suggested for without doubt.
	productOf map[*record]string
	// covered counts, by key, the lines that a name or code in an entry would stand for.
	covered map[string]int
	// named holds the keys of the entries' names, and position where each sure entry is in sure.
	named          map[string]bool
	position       map[string]int
	sure, doubtful []Suggestion
}

func newEntries(records []*record, products agora.Products) *entries {
	e := &entries{
		products: agora.Products{}, productOf: map[*record]string{},
		covered: map[string]int{}, named: map[string]bool{}, position: map[string]int{},
	}
	byKey := map[string]string{}
	for name, members := range products {
		e.products[name], e.named[keyOf(name)], byKey[keyOf(name)] = members, true, name
	}
	for _, r := range records {
		for _, key := range r.codes() {
			e.covered[key]++
		}
		for _, name := range append([]string{r.Item.Item, r.SKU, r.GTIN}, r.Aliases...) {
			if product := byKey[keyOf(name)]; product != "" && agora.SameName(product, name) {
				e.productOf[r] = product
			}
		}
	}
	return e
}

func keyOf(text string) string { return cmp.Or(gtin.Key(text), prose.NameKey(text)) }

// codes returns the keys of all that stands for the line in an entry.
func (r *record) codes() []string {
	codes := []string{keyOf(r.Item.Item)}
	if r.SKU != "" {
		codes = append(codes, keyOf(r.SKU), keyOf(r.Seller+"/"+r.SKU))
	}
	if r.gtin != "" {
		codes = append(codes, r.gtin)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func (e *entries) suggest(records []*record, doubt string) {
	first := records[0]
	if !slices.ContainsFunc(records, func(r *record) bool { return r.seller != first.seller && !e.areOne(first, r) }) {
		return
	}
	own := map[string]int{}
	for _, r := range records {
		for _, key := range r.codes() {
			own[key]++
		}
	}
	isExact := func(text string) bool { return e.covered[keyOf(text)] == own[keyOf(text)] }
	s := Suggestion{Doubt: doubt}
	for _, r := range records {
		product := e.productOf[r]
		if s.Name != "" && product != "" && product != s.Name {
			s.Doubt = cmp.Or(s.Doubt, fmt.Sprintf("they are in the products %q and %q", s.Name, product))
		}
		s.Name = cmp.Or(s.Name, product)
	}
	s.Replaces, s.Members = s.Name != "", slices.Clone(e.products[s.Name])
	if !s.Replaces {
		s.Name = e.freeName(first, isExact)
	}
	for _, r := range records {
		line := r.Line
		line.Aliases = nil
		s.Lines = append(s.Lines, line)
		member := r.reference(isExact)
		if e.productOf[r] == s.Name || member == s.Name || slices.Contains(s.Members, member) {
			continue
		}
		s.Members = append(s.Members, member)
		if !isExact(member) {
			s.Doubt = cmp.Or(s.Doubt,
				fmt.Sprintf("%q also stands for other lines: give this one a SKU of its own", member))
		}
	}
	if len(s.Members) > agora.MaxLabels {
		s.Doubt = cmp.Or(s.Doubt, fmt.Sprintf("a product can have %d members at most", agora.MaxLabels))
	}
	e.add(s, records)
}

// areOne reports whether a goal that names one of two lines finds the other already.
func (e *entries) areOne(a, b *record) bool {
	inOneProduct := e.productOf[a] != "" && e.productOf[a] == e.productOf[b]
	return inOneProduct || agora.SameName(a.Item.Item, b.Item.Item) && agora.SameName(a.Variant, b.Variant)
}

// reference returns the text that stands for a line and as few others as can be.
func (r *record) reference(isExact func(string) bool) string {
	choices := []string{r.GTIN, r.Item.Item}
	if r.SKU != "" {
		choices = slices.Insert(choices, 0, r.Seller+"/"+r.SKU)
	}
	choices = slices.DeleteFunc(choices, func(text string) bool { return agora.CheckLabel(text) != nil })
	return choices[max(slices.IndexFunc(choices, isExact), 0)]
}

// freeName avoids the name of any other line, since a product takes in every line that has its name.
func (e *entries) freeName(r *record, isExact func(string) bool) string {
	const room = agora.MaxLabel - len(" #100000")
	full := []rune(strings.Join(strings.Fields(r.Item.Item+" "+r.Variant+" "+r.Size), " "))
	base := string(full[:min(len(full), room)])
	name := base
	for n := 2; e.named[keyOf(name)] || !isExact(name); n++ {
		name = fmt.Sprint(base, " #", n)
	}
	e.named[keyOf(name)] = true
	return name
}

func (e *entries) add(s Suggestion, records []*record) {
	if s.Doubt != "" {
		e.doubtful = append(e.doubtful, s)
		return
	}
	e.products[s.Name] = s.Members
	for _, r := range records {
		e.productOf[r] = s.Name
	}
	// Two groups may both add to one of the agora's products.
	if i, known := e.position[s.Name]; known {
		e.sure[i].Members, e.sure[i].Lines = s.Members, append(e.sure[i].Lines, s.Lines...)
		return
	}
	e.position[s.Name], e.sure = len(e.sure), append(e.sure, s)
}

func (e *entries) all() []Suggestion { return append(e.sure, e.doubtful...) }
