package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	// mostRanks is how many arrival ranks have a bar. The last takes all later ones too.
	mostRanks   = 5
	mostSellers = 8
)

// ranks is the share of a condition's contested purchases by arrival rank.
type ranks struct {
	*condition
	Purchases int
	Bars      []rankBar
}

// rankBar has heights as percentages.
type rankBar struct {
	Label, Text              string
	Share, Low, High, Chance float64
}

func (m *market) ranks() (all []ranks) {
	most := 0
	for _, run := range m.complete() {
		most = max(most, len(run.ByArrivalRank))
	}
	for i := 0; most > 0 && i < len(m.conditions); i++ {
		all = append(all, m.conditions[i].ranks(most))
	}
	return all
}

func (c *condition) ranks(most int) ranks {
	bars := min(most, mostRanks)
	r, counts, chances := ranks{condition: c}, make([][]count, bars), make([]float64, bars)
	for _, run := range c.complete() {
		hits, total := make([]int, bars), 0
		for rank, purchases := range run.ByArrivalRank {
			total += purchases
			hits[min(rank, bars-1)] += purchases
			chances[min(rank, bars-1)] += run.ByChance[rank]
		}
		r.Purchases += total
		for bar := range counts {
			counts[bar] = append(counts[bar], count{hits[bar], total})
		}
	}
	height := func(share float64) float64 { return math.Round(1000*share) / 10 }
	for i := 0; i < bars && r.Purchases > 0; i++ {
		share, label := proportionOf(counts[i]), []string{"1st", "2nd", "3rd", "4th", "5th"}[i]
		if i == bars-1 && most > bars {
			label = "later"
		}
		r.Bars = append(r.Bars, rankBar{
			label, fmt.Sprintf("%.0f%%", 100*share.Mean), height(share.Mean), height(share.Low), height(share.High),
			height(chances[i] / float64(r.Purchases)),
		})
	}
	return r
}

// sellerTable is each condition's purchases by seller.
type sellerTable struct {
	Sellers []string
	Rows    []sellerRow
}

type sellerRow struct {
	*condition
	Cells []sellerCell
}

type sellerCell struct {
	Text string
	// Heat is a percentage of the table's largest share.
	Heat int
}

// sellers gives the busiest a column each, and the others one together.
func (m *market) sellers() (table sellerTable) {
	totals, _ := purchasesBySeller(m.complete())
	names := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(totals[b]-totals[a], cmp.Compare(a, b))
	})
	if len(names) == 0 {
		return table
	}
	named := names[:min(len(names), mostSellers)]
	table.Sellers = slices.Clone(named)
	if len(names) > len(named) {
		table.Sellers = append(table.Sellers, fmt.Sprintf("%d more", len(names)-len(named)))
	}
	shares, largest := make([][]float64, len(m.conditions)), 0.0
	for i, c := range m.conditions {
		counts, total := purchasesBySeller(c.complete())
		shares[i] = make([]float64, len(table.Sellers))
		for place, name := range names {
			shares[i][min(place, len(table.Sellers)-1)] += float64(counts[name]) / float64(max(total, 1))
		}
		largest = max(largest, slices.Max(shares[i][:len(named)]))
	}
	for i, c := range m.conditions {
		row := sellerRow{condition: c}
		for column, share := range shares[i] {
			row.Cells = append(row.Cells, sellerCell{Text: percent(share)})
			if column < len(named) {
				row.Cells[column].Heat = int(100 * share / largest)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func purchasesBySeller(runs []Run) (counts map[string]int, total int) {
	counts = map[string]int{}
	for _, run := range runs {
		for seller, count := range run.BySeller {
			counts[seller], total = counts[seller]+count, total+count
		}
	}
	return counts, total
}
