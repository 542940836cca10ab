// Package codetest has what tests need that run code in the sandbox.
package codetest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/agora/agora/internal/code/sandbox"
)

// Need skips a test unless the sandbox and some programs are there. CI must have them.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	err := sandbox.Sandbox{}.Check()
	for i := 0; err == nil && i < len(programs); i++ {
		_, err = exec.LookPath(programs[i])
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must not skip this test: %v", err)
	} else if err != nil {
		t.Skip(err)
	}
}
