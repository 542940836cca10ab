package linkage

import (
	"cmp"
	"slices"
)

const (
	// A line is compared with those that share one of its rarestKeys, if they are no more than mostCompared.
	rarestKeys   = 3
	mostCompared = 64
	// leastLikeness is where names begin to be worth a person's look.
	leastLikeness = 0.6
	// keyLength is how much of a word is a key, so that a mistyped or longer word still finds it.
	keyLength = 5
)

// pair is two sellers' lines that may be one product.
type pair struct {
	a, b     *record
	likeness float64
	doubt    string
}

// namesakes pairs each line with the last that has its signature, however common their words are.
func namesakes(records []*record) (pairs []pair) {
	last := map[string]*record{}
	for _, r := range records {
		signature := r.signature()
		if p, alike := compare(last[signature], r); alike {
			pairs = append(pairs, p)
		}
		last[signature] = r
	}
	return pairs
}

// candidates returns each line's likeliest partners at the sellers that its group lacks.
func candidates(records []*record) (pairs []pair) {
	index := map[string][]*record{}
	keys := make([][]string, len(records))
	for i, r := range records {
		keys[i] = r.keys()
		for _, key := range keys[i] {
			index[key] = append(index[key], r)
		}
	}
	for i, r := range records {
		var shared [][]*record
		for _, key := range keys[i] {
			// The lines of one seller are adjacent.
			sharers := index[key]
			if len(sharers) <= mostCompared && sharers[0].seller != sharers[len(sharers)-1].seller {
				shared = append(shared, sharers)
			}
		}
		slices.SortStableFunc(shared, func(a, b []*record) int { return len(a) - len(b) })
		pairs = append(pairs, bestOfEachSeller(r, slices.Concat(shared[:min(len(shared), rarestKeys)]...))...)
	}
	return pairs
}

func (r *record) keys() []string {
	keys, details := slices.Clone(r.figures), r.details()
	for _, stem := range r.stems {
		stem = stem[:min(len(stem), keyLength)]
		keys = append(keys, stem, stem+"|"+details)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func bestOfEachSeller(r *record, others []*record) (best []pair) {
	for _, other := range others {
		if r.group.doubt != "" || other.group.doubt != "" || r.group.sharesSeller(other.group) {
			continue
		}
		p, alike := compare(r, other)
		if !alike {
			continue
		}
		i := slices.IndexFunc(best, func(known pair) bool { return known.b.seller == other.seller })
		if i < 0 {
			best = append(best, p)
		} else if byMerit(p, best[i]) < 0 {
			best[i] = p
		}
	}
	return best
}

func byMerit(p, q pair) int {
	return cmp.Or(cmp.Compare(min(len(p.doubt), 1), min(len(q.doubt), 1)), cmp.Compare(q.likeness, p.likeness))
}

// compare reports whether two lines, of which a may be nil, are alike enough to be suggested.
func compare(a, b *record) (p pair, alike bool) {
	if a == nil || areApart(a, b) {
		return p, false
	}
	p = pair{a: a, b: b, likeness: likeness(a.trigrams, b.trigrams)}
	sameFigures, sameSizes := slices.Equal(a.figures, b.figures), slices.Equal(a.sizes, b.sizes)
	if p.likeness < leastLikeness && len(a.words)+len(b.words) > 0 {
		return p, false
	}
	switch {
	case !a.saysSame(&b.name):
		p.doubt = "their names are only alike"
	case !sameFigures:
		p.doubt = "their names do not have the same numbers"
	case !sameSizes:
		p.doubt = "one of them lacks a size"
	case otherGTINs(a, b):
		return pair{a, b, p.likeness, "they read the same, but have different GTINs"}, true
	case a.twinned || b.twinned:
		p.doubt = "a seller has several lines that read the same"
	}
	if !sameFigures || !sameSizes {
		p.likeness -= 0.1
	}
	return p, !otherGTINs(a, b)
}

func areApart(a, b *record) bool {
	return a.seller == b.seller || contradict(a.sizes, b.sizes) || contradict(a.figures, b.figures)
}

func otherGTINs(a, b *record) bool { return a.gtin != "" && b.gtin != "" && a.gtin != b.gtin }

// bestPartners returns the doubtful pairs that are left, with one at most for a group and a seller that it lacks.
func bestPartners(pairs []pair) (best []pair) {
	type place struct {
		group  *group
		seller int
	}
	taken := map[place]bool{}
	isTaken := func(g, by *group) bool {
		return slices.ContainsFunc(by.records, func(r *record) bool { return taken[place{g, r.seller}] })
	}
	for _, p := range pairs {
		a, b := p.a.group, p.b.group
		if p.doubt == "" || a.doubt != "" || b.doubt != "" || a.sharesSeller(b) || isTaken(a, b) || isTaken(b, a) {
			continue
		}
		for _, r := range b.records {
			taken[place{a, r.seller}] = true
		}
		for _, r := range a.records {
			taken[place{b, r.seller}] = true
		}
		best = append(best, p)
	}
	return best
}
