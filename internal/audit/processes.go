package audit

import "github.com/agora/agora/internal/market/process"

// storedProcess has a nil state if its row cannot be read.
type storedProcess struct {
	process.Row
	state process.State
}

func (a *audit) readProcesses() {
	a.orders = map[string]process.Order{}
	for _, row := range process.In(a.books).All() {
		state, err := row.State()
		if err != nil {
			a.violation(Damage, "%v", err)
		}
		if order, ok := state.(process.Order); ok {
			a.orders[order.ID] = order
		}
		a.processes = append(a.processes, storedProcess{row, state})
	}
}
