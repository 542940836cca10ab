//go:build !unix

package pgtest

import (
	"os"
	"syscall"
)

func handOver(string) error { return nil }

func unprivileged() *syscall.SysProcAttr { return nil }

func quit(process *os.Process) { _ = process.Kill() }
