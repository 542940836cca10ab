package sequence

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/tensor"
	"github.com/agora/agora/internal/wording"
)

// maxFailure is how many characters of an error a cell keeps.
const maxFailure = 1000

// perceive (TIP) writes the outcomes as the result.
func (r *run) perceive(context.Context) (detail string, err error) {
	cells := tensor.Tensor[any]{Shape: r.shape}
	for n, at := range r.shape.Positions() {
		o := r.outcomes.Cells[n]
		if o.failure == nil {
			cells.Cells = append(cells.Cells, o.result)
			continue
		}
		text := fmt.Sprintf("%.*s", maxFailure, o.failure)
		cells.Cells = append(cells.Cells, map[string]string{"error": text})
		r.computed.Failures = append(r.computed.Failures, agent.Failure{At: at.Index, Error: text})
	}
	r.computed.Axes = r.shape.Axes()
	r.computed.Data, err = json.Marshal(cells.Data())
	failed := len(r.computed.Failures)
	return fmt.Sprintf("%s and %s", wording.Count(len(cells.Cells)-failed, "result"), wording.Count(failed, "error")), err
}
