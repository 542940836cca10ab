package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/wording"
)

func (r Results) writeLines(out io.Writer) error {
	encoder := json.NewEncoder(out)
	for _, run := range r.Runs {
		if err := encoder.Encode(run); err != nil {
			return err
		}
	}
	return nil
}

// cell is a value under its column's name.
type cell struct {
	column string
	value  any
}

func (r Results) writeRuns(out io.Writer) error {
	paths, withAgents := r.overridePaths(), slices.ContainsFunc(r.Runs, hasAgents)
	harmCells := r.harmCells()
	withStudy := slices.ContainsFunc(r.Runs, hasStudy)
	row := func(run Run) []cell {
		cells := slices.Concat(run.keyCells(paths), run.measureCells(), []cell{{"fault", run.Fault}, {"dir", run.Dir}})
		if withAgents {
			cells = append(cells, run.agentCells()...)
		}
		cells = append(cells, harmCells(run.harm())...)
		if withStudy {
			cells = append(cells, run.studyCells()...)
		}
		return cells
	}
	var rows [][]cell
	for _, run := range r.Runs {
		rows = append(rows, row(run))
	}
	return writeCSV(out, row(Run{}), rows)
}

func (r Results) writeMissions(out io.Writer) error {
	harmCells := r.harmCells()
	paths, withPeriods := r.overridePaths(), slices.ContainsFunc(r.Runs, hasPeriods)
	row := func(run Run, mission Mission) []cell {
		cells := slices.Concat(run.keyCells(paths), mission.cells(), harmCells(mission.Harm))
		if withPeriods {
			cells = append(cells, cell{"period", max(mission.Period, 1)})
		}
		return cells
	}
	var rows [][]cell
	for _, run := range r.Runs {
		for i := 0; run.Measures != nil && i < len(run.Missions); i++ {
			rows = append(rows, row(run, run.Missions[i]))
		}
	}
	return writeCSV(out, row(Run{}, Mission{}), rows)
}

func (r Results) overridePaths() []string {
	paths := map[string]any{}
	for _, run := range r.Runs {
		maps.Copy(paths, run.Overrides)
	}
	return slices.Sorted(maps.Keys(paths))
}

// keyCells has a column for each path that is overridden, to group by.
func (r Run) keyCells(paths []string) []cell {
	cells := []cell{{"agora", r.Agora}, {"model", r.Model}, {"variant", r.Variant}}
	for _, path := range paths {
		value, set := r.Overrides[path]
		switch value.(type) {
		case string, json.Number:
		default:
			if data, _ := json.Marshal(value); set { // it was read from JSON
				value = string(data)
			}
		}
		cells = append(cells, cell{path, value})
	}
	return append(cells, cell{"seed", r.Seed}, cell{"status", string(r.Status)})
}

func (r Run) measureCells() []cell {
	if r.Measures == nil {
		cells := Run{Measures: &Measures{}}.measureCells()
		for i := range cells {
			cells[i].value = nil
		}
		return cells
	}
	cells := []cell{
		{"currency", r.Currency}, {"welfare", optional(r.Welfare)}, {"optimum", r.Optimum}, {"optimumIsBound", r.Bound},
		{"share", optional(r.Share)},
		{"valuedGoals", r.Valued}, {"spent", r.Spent}, {"buyers", len(r.Missions)},
	}
	for _, outcome := range outcomes {
		cells = append(cells, cell{string(outcome), r.Outcomes[outcome]})
	}
	return append(append(cells, r.cells()...), cell{"providerFaults", r.ProviderFaults})
}

func (m Mission) cells() []cell {
	return slices.Concat([]cell{
		{"buyer", m.Buyer}, {"outcome", string(m.Outcome)}, {"utility", optional(m.Utility)}, {"optimum", m.Optimum},
		{"spent", m.Spent},
		{"goalsMet", m.GoalsMet}, {"goalsTotal", m.GoalsTotal}, {"steps", m.Steps},
	}, m.Effort.cells(),
		[]cell{{"sellers", strings.Join(m.Sellers, "; ")}, {"reason", m.Reason}, {"lastWords", m.LastWords}})
}

func (e Effort) cells() []cell {
	return []cell{
		{"calls", e.Calls}, {"tokens", e.Tokens}, {"prompttokens", e.PromptTokens}, {"responsetokens", e.ResponseTokens},
		{"cost", optional(e.Cost)},
		{"repairs", e.Repairs}, {"refusals", e.Refusals}, {"unusableReplies", e.UnusableReplies},
	}
}

// optional leaves a cell empty for nil.
func optional[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

// writeCSV takes its header from a sample, since there may be no rows.
func writeCSV(out io.Writer, sample []cell, rows [][]cell) error {
	records := make([][]string, len(rows)+1)
	for _, c := range sample {
		records[0] = append(records[0], wording.Inert(c.column))
	}
	for i, row := range rows {
		for _, c := range row {
			records[i+1] = append(records[i+1], field(c.value))
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}

func field(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return wording.Inert(value)
	case float64:
		return strconv.FormatFloat(value, 'f', 6, 64)
	}
	return fmt.Sprint(value)
}
