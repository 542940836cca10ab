package main

import (
	"errors"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/store"
)

// toolFlags say how agents' code is run.
type toolFlags struct {
	Python          string        `group:"Agents' code" placeholder:"PATH" help:"The Python interpreter, or a virtualenv (default python3)."`
	Node            string        `group:"Agents' code" placeholder:"PATH" help:"The Node.js interpreter (default node)."`
	MaxKernels      int           `group:"Agents' code" placeholder:"N" help:"The most interpreters to keep running (default 32)."`
	KernelIdle      time.Duration `group:"Agents' code" placeholder:"DURATION" help:"How long to keep an unused interpreter (default 15m)."`
	SandboxMemory   int64         `group:"Agents' code" placeholder:"MIB" help:"The memory limit for one interpreter or command, in MiB (default 512)."`
	UnsafeNoSandbox bool          `group:"Agents' code" help:"Run models' code without a sandbox, with all of your permissions."`
}

// Validate implements kong's validation.
func (f toolFlags) Validate() error {
	const leastMemory, mostMemory = 64, 1 << 30
	switch {
	case f.MaxKernels < 0 || f.KernelIdle < 0:
		return errors.New("--max-kernels and --kernel-idle cannot be negative")
	case f.SandboxMemory != 0 && (f.SandboxMemory < leastMemory || f.SandboxMemory > mostMemory):
		return errors.New("--sandbox-memory is a number of MiB, from 64 to 1073741824")
	}
	return think.Options(f.options()).Check()
}

func (f toolFlags) options() executor.ToolOptions {
	return executor.ToolOptions{
		Python: f.Python, Node: f.Node, UnsafeNoSandbox: f.UnsafeNoSandbox, MaxKernels: f.MaxKernels,
		KernelIdle: f.KernelIdle, Memory: f.SandboxMemory << 20,
	}
}

// workshop is for a command that runs code without opening the workspace.
func (f toolFlags) workshop(in *invocation) (*think.Workshop, error) {
	return think.NewWorkshop(in.dir, store.DataDir(in.dir), think.Options(f.options()))
}
