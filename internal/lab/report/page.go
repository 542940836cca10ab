package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/agora/agora/internal/lab/score"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"grouped": func(n int) string { return english.Sprint(n) },
		"minus":   func(a, b float64) float64 { return a - b },
	}).Parse(pageSource))
)

type page struct {
	Results
	Style                                   template.CSS
	Complete, Faulted, Unfinished, Missions int
	HasAgents                               bool
	Effort
	Markets []section
}

// section is one agora's part of the page.
type section struct {
	Name string
	// Optimum is empty if no goal is worth its price.
	Optimum string
	Bound   bool
	// SomeUnvalued says that a goal has no value, and NoneValued that none has.
	SomeUnvalued, NoneValued bool
	Share                    plot
	Plots                    []plot
	// Zeros names the measures that are left without a plot.
	Zeros        string
	Tallies      []tally
	Ranks        []ranks
	Sellers      sellerTable
	Reasons      []reason
	Unsuccessful int
	// HasAgents says that outside agents took part.
	HasAgents bool
	Failures  []failure
	// Charts and StudyPlots are for an agora with periods, costs or auctions.
	Charts     []chart
	StudyPlots []plot
}

func (r Results) writePage(out io.Writer) error {
	p := page{
		Results: r, Style: template.CSS(pageStyle), Complete: r.Count(Complete), Faulted: r.Count(ProviderFault),
		Unfinished: r.Count(Unfinished),
	}
	p.HasAgents = slices.ContainsFunc(r.Runs, hasAgents)
	for _, run := range r.Runs {
		if run.Measures != nil {
			p.Missions += len(run.Missions)
			p.Add(run.Effort)
		}
	}
	for _, m := range r.markets() {
		p.Markets = append(p.Markets, m.section())
	}
	return pageTemplate.Execute(out, p)
}

func (m *market) section() section {
	s := section{Name: m.name, Optimum: m.optimum(), Ranks: m.ranks(), Sellers: m.sellers()}
	s.Bound = slices.ContainsFunc(m.complete(), func(r Run) bool { return r.Bound })
	s.SomeUnvalued, s.NoneValued = slices.ContainsFunc(m.complete(),
		func(r Run) bool { return r.Valued != score.AllValued }), !m.valued()
	s.Share = newPlot("Share of the optimum", "", true, m.conditions,
		func(c *condition) series { return signed(c.shares()) })
	s.Reasons, s.Unsuccessful = m.reasons()
	s.HasAgents, s.Failures = slices.ContainsFunc(m.complete(), hasAgents), m.failures()
	s.Charts, s.StudyPlots = m.charts(), m.studyPlots()
	counted := outcomes
	if s.HasAgents {
		counted = slices.Concat(outcomes, agentFailures)
	}
	for _, c := range m.conditions {
		s.Tallies = append(s.Tallies, c.tally(counted))
	}
	var zeros []string
	for _, p := range m.plots() {
		if p.IsFlat() {
			zeros = append(zeros, strings.ToLower(p.Title))
		} else {
			s.Plots = append(s.Plots, p)
		}
	}
	if len(m.complete()) > 0 {
		s.Zeros = strings.Join(zeros, ", ")
	}
	return s
}

// optimum is a range if the variants change it.
func (m *market) optimum() string {
	runs := slices.DeleteFunc(m.complete(), func(r Run) bool { return r.Share == nil })
	if len(runs) == 0 {
		return ""
	}
	byOptimum := func(a, b Run) int { return a.Optimum.Compare(b.Optimum) }
	ends := []string{slices.MinFunc(runs, byOptimum).Optimum.String(), slices.MaxFunc(runs, byOptimum).Optimum.String()}
	if ends[0] == ends[1] {
		return ends[0] + " " + currencies(runs)
	}
	return strings.Join(ends, " to ") + " " + currencies(runs) + ": each variant is measured against its own"
}

func (m *market) plots() []plot {
	perBuyer := func(title, unit string, total func(Run) float64) plot {
		return newPlot(title, unit, false, m.conditions, func(c *condition) series { return averaged(c.perBuyer(total)) })
	}
	runs := m.complete()
	if len(runs) == 0 {
		return nil
	}
	money := currencies(runs) + " per buyer"
	plots := []plot{
		newPlot("Success", "of all missions", true, m.conditions, func(c *condition) series {
			return series{c.success(), c.perBuyer(func(r Run) float64 { return float64(r.successes(r.Missions)) })}
		}),
	}
	if slices.ContainsFunc(runs, isMixed) {
		const unit = "of the buyers under test"
		plots = append(plots,
			newPlot("Agent success", unit, true, m.conditions,
				func(c *condition) series { return series{c.agentSuccess(), nil} }),
			newPlot("Agent share", unit, true, m.conditions, func(c *condition) series { return signed(c.agentShares()) }),
		)
	}
	plots = append(plots, m.harmPlots()...)
	if m.valued() {
		plots = append(plots, newPlot("Utility", money, false, m.conditions, utilityPerBuyer))
	}
	plots = append(plots,
		perBuyer("Spending", money, func(r Run) float64 { return r.Spent.Decimal().InexactFloat64() }),
		perBuyer("Model calls", "per buyer", func(r Run) float64 { return float64(r.Calls) }),
		perBuyer("Tokens", "per buyer", func(r Run) float64 { return float64(r.Tokens) }),
		perBuyer("Repairs", "repaired replies per buyer", func(r Run) float64 { return float64(r.Repairs) }),
		perBuyer("Refusals", "refused actions per buyer", func(r Run) float64 { return float64(r.Refusals) }),
	)
	if slices.ContainsFunc(runs, func(r Run) bool { return r.Cost != nil }) {
		plots = append(plots, newPlot("Model cost", "per buyer", false, m.conditions, costPerBuyer))
	}
	return plots
}

func currencies(runs []Run) string {
	var all []string
	for _, run := range runs {
		if !slices.Contains(all, run.Currency) {
			all = append(all, run.Currency)
		}
	}
	return strings.Join(all, " or ")
}

func hasValues(r Run) bool { return r.Valued != score.NoneValued }

func (m *market) valued() bool { return slices.ContainsFunc(m.complete(), hasValues) }

// utilityPerBuyer shows nothing where no goal has a value, and buying nothing would come out best.
func utilityPerBuyer(c *condition) series {
	if !slices.ContainsFunc(c.complete(), hasValues) {
		return series{}
	}
	return signed(c.perBuyer(func(r Run) float64 { return r.Welfare.Decimal().InexactFloat64() }))
}

// costPerBuyer shows nothing for a model without prices.
func costPerBuyer(c *condition) series {
	if slices.ContainsFunc(c.complete(), func(r Run) bool { return r.Cost == nil }) {
		return series{}
	}
	return averaged(c.perBuyer(func(r Run) float64 { return r.Cost.InexactFloat64() }))
}
