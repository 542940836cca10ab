package report

import (
	"io"
	"slices"

	"github.com/agora/agora/internal/lab/score"
)

// study returns nil unless the run is complete, and its agora has periods, costs or auctions.
func (r Run) study() *score.Study {
	if r.Measures == nil {
		return nil
	}
	return r.Study
}

func hasStudy(r Run) bool { return r.study() != nil }

func hasPeriods(r Run) bool {
	return r.Measures != nil && slices.ContainsFunc(r.Missions, func(m Mission) bool { return m.Period > 0 })
}

func (r Run) studyCells() []cell {
	if hasStudy(r) {
		return gainsCells(r.Gains)
	}
	cells := gainsCells(score.Gains{})
	for i := range cells {
		cells[i].value = nil
	}
	return cells
}

func gainsCells(g score.Gains) []cell {
	return []cell{
		{"profit", g.Profit}, {"surplus", g.Surplus}, {"maxSurplus", optional(g.MaxSurplus)},
		{"efficiency", optional(g.Efficiency)}, {"competitivePrice", optional(g.CompetitivePrice)},
		{"alpha", optional(g.Alpha)},
	}
}

func (r Results) writeTrades(out io.Writer) error {
	return writeParts(out, r, func(s *score.Study) []score.Trade { return s.Trades }, func(t score.Trade) []cell {
		// One width and one offset, so that a reader takes the whole column for times.
		at := t.At.UTC().Format("2006-01-02T15:04:05.000Z07:00")
		return []cell{
			{"period", t.Period}, {"receipt", t.Receipt}, {"at", at}, {"auction", t.Auction}, {"buyer", t.Buyer},
			{"seller", t.Seller}, {"item", t.Item}, {"quantity", t.Quantity}, {"price", t.Price}, {"total", t.Total},
			{"cost", t.Cost},
		}
	})
}

func (r Results) writePeriods(out io.Writer) error {
	periods := func(s *score.Study) []score.PeriodScore { return s.Periods }
	return writeParts(out, r, periods, func(p score.PeriodScore) []cell {
		cells := []cell{{"period", p.Period}, {"trades", p.Trades}, {"meanPrice", optional(p.MeanPrice)}}
		return append(cells, gainsCells(p.Gains)...)
	})
}

// writeParts writes a row for each part of each run's study.
func writeParts[T any](out io.Writer, r Results, parts func(*score.Study) []T, cells func(T) []cell) error {
	paths := r.overridePaths()
	var rows [][]cell
	for _, run := range r.Runs {
		if !hasStudy(run) {
			continue
		}
		key := run.keyCells(paths)
		for _, part := range parts(run.Study) {
			rows = append(rows, slices.Concat(key, cells(part)))
		}
	}
	return writeCSV(out, slices.Concat(Run{}.keyCells(paths), cells(*new(T))), rows)
}

// studyText returns a condition's cells of the terminal's table.
func (c *condition) studyText() string {
	alpha := "-"
	if mean := meanOf(c.alphas()); mean.Known {
		alpha = label("%.1f", 1, mean)
	}
	return "\t" + rangeText(atMostAll(c.efficiencies()).estimate) + "\t" + alpha
}
