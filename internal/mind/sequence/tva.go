package sequence

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/agora/agora/internal/wording"
)

const (
	// maxResults bounds the results of one sequence together.
	maxResults = 16 << 20
	// maxTimeouts is how often a script may run out of time before its other cells are given up.
	maxTimeouts = 3
)

// ErrTimedOut is wrapped by the failure of a script that ran out of time.
var ErrTimedOut = errors.New("the script timed out")

// outcome is one cell of the result.
type outcome struct {
	result  json.RawMessage
	failure error
}

// application is a function with the cells that it is applied to.
type application struct {
	*run
	*function
	cells []cell
}

type cell struct {
	arguments
	*outcome
}

// apply (TVA) runs each function on the values that pair with it.
func (r *run) apply(ctx context.Context) (string, error) {
	r.outcomes.Shape, r.outcomes.Cells = r.shape, make([]outcome, r.shape.Size())
	var applications []*application
	byFunction := map[*function]*application{}
	for n, at := range r.shape.Positions() {
		f, c := r.functions.At(at), cell{r.arguments.At(at), &r.outcomes.Cells[n]}
		c.failure = c.miss
		if c.miss != nil {
			continue
		}
		if byFunction[f] == nil {
			byFunction[f] = &application{run: r, function: f}
			applications = append(applications, byFunction[f])
		}
		byFunction[f].cells = append(byFunction[f].cells, c)
	}
	for _, a := range applications {
		if err := a.complete(ctx); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s on %s", wording.Count(len(applications), "function"),
		wording.Count(len(r.outcomes.Cells), "cell")), nil
}

// complete gives every cell its outcome.
func (a *application) complete(ctx context.Context) error {
	script, ran, err := a.obtain(ctx)
	if failure, ok := errors.AsType[functionFailure](err); ok {
		for _, c := range a.cells {
			*c.outcome = outcome{failure: failure.error}
		}
		return nil
	}
	if err == nil && !ran {
		_, err = a.execute(ctx, script.text)
	}
	a.computed.Scripts = append(a.computed.Scripts, a.describe(script))
	return err
}

// functionFailure fails the cells of one function, and leaves those of the others alone.
type functionFailure struct{ error }

// execute runs a script on every cell, and reports whether any has a result.
func (a *application) execute(ctx context.Context, code string) (worked bool, err error) {
	timeouts := 0
	for _, c := range a.cells {
		if timeouts == maxTimeouts {
			*c.outcome = outcome{failure: fmt.Errorf("not run, since the script timed out on %d other cells", maxTimeouts)}
			continue
		}
		c.result, c.failure, err = a.Execute(ctx, code, c.globals())
		if err != nil {
			return false, err
		}
		if errors.Is(c.failure, ErrTimedOut) {
			timeouts++
		} else if c.failure == nil {
			c.failure = a.check(c.result)
		}
		worked = worked || c.failure == nil
		if c.failure != nil {
			c.result = nil
		}
	}
	return worked, nil
}

func (r *run) check(result json.RawMessage) error {
	switch {
	case r.IsRelation && !bytes.HasPrefix(result, []byte("{")):
		return fmt.Errorf("result must be a dict, since is_relation_output is set, and it is %.40s", result)
	case r.resultBytes+len(result) > maxResults:
		return fmt.Errorf("the results are too large together: the limit is %d MiB", maxResults>>20)
	}
	r.resultBytes += len(result)
	if r.Accept != nil {
		return r.Accept(result)
	}
	return nil
}
