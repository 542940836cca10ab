package kernel

import (
	"context"
	_ "embed" // for the runner
	"fmt"
)

var (
	//go:embed runners/locate.py
	pythonLocator string
	//go:embed runners/runner.py
	pythonRunner string
)

// python has its runner compiled once, and not at each start.
var python = Backend{
	Names: []string{"py", "python", "python3"}, Programs: []string{"python3", "python"}, Flag: "--python",
	Locate: func(ctx context.Context, program string) (Interpreter, error) {
		found, err := ask(ctx, pythonRunner, program, "-I", "-c", pythonLocator)
		load := fmt.Sprintf("import marshal, sys; exec(marshal.loads(sys.stdin.buffer.read(%d)))", len(found.Runner))
		return Interpreter{
			Args: []string{found.Path, "-s", "-B", "-X", "utf8", "-c", load}, Readable: found.Readable, Preamble: found.Runner,
			// The same cell prints the same in every run, and numpy starts no thread for each core.
			Env: []string{"PYTHONHASHSEED=0", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "MPLBACKEND=Agg"},
		}, err
	},
}
