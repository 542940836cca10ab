package executor

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/llm"
)

// Options change how a workspace is run. The zero value runs it as its files say.
type Options struct {
	// BuyerModel names a model that all hosted buyers use instead of their own.
	BuyerModel string
	// Models are added to those of models.JSON, for BuyerModel and Evaluate.
	Models map[string]llm.Config
	// Instructions may replace parts of an agent's prompt, such as with a Go
	// function. The parts that it leaves zero stay as configured.
	Instructions func(agentName, agoraName string) agent.Instructions
	// Remote picks agents that are remote for this executor, whatever their files say.
	Remote func(agentName, agoraName string) bool
	// Seed decides the order in which buyers see sellers and offers.
	Seed int64
	// HoldClockOnFault stops a simulated clock while a model's error has a
	// conversation paused, so that its deadline cannot pass meanwhile.
	HoldClockOnFault bool
	// Lockstep makes a run independent of timing: models are asked in parallel, and
	// once all have replied their plans are applied in an order that Seed decides.
	// It has no effect with a Database.
	Lockstep bool
	// Intercept, if set, sees every call of a model.
	Intercept Interceptor
	// Tools says how agents' code is run.
	Tools ToolOptions
	// Database is the URL of a PostgreSQL database, which any number of executors
	// can share. Empty means SQLite in the workspace, for one.
	Database string
	// Lease is how long an executor on PostgreSQL may be silent before others take
	// its work. Zero means 20 seconds.
	Lease time.Duration
	// Retention is how long message ids, idempotency keys, agents' mail, closed
	// offers and events are kept. Zero means a week, and a negative one for ever.
	Retention time.Duration
	// Passive opens the workspace to read or import: no model is asked, and no timer rings.
	Passive bool
	// Metrics, if set, gets the executor's Prometheus metrics.
	Metrics prometheus.Registerer
	// Logger gets the errors that no caller hears of. Nil means slog.Default().
	Logger *slog.Logger
}

// ToolOptions say how agents' code is run. The zero value runs it in the sandbox.
//
// A sandboxed process begins as a copy of the running program, which confines itself
// before any package's init has run. The program needs no code for that.
type ToolOptions struct {
	// Python and Node name the interpreters, or a virtualenv. The default is python3 and node on the path.
	Python, Node string
	// UnsafeNoSandbox runs models' code with all the rights of this process.
	UnsafeNoSandbox bool
	// MaxKernels is the most interpreters that are kept at once. Zero means 32.
	MaxKernels int
	// KernelIdle is how long an unused one is kept. Zero means 15 minutes.
	KernelIdle time.Duration
	// Memory is the most bytes for one kernel or command. Zero means 512 MiB.
	Memory int64
}
