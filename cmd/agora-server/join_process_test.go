package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// background is a process whose output a test can wait for.
type background struct {
	t     *testing.T
	cmd   *exec.Cmd
	ended chan struct{}

	mu      sync.Mutex
	written strings.Builder
}

// launch starts a process, which is killed when the test ends.
func launch(t *testing.T, cmd *exec.Cmd) *background {
	t.Helper()
	b := &background{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = b, b
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait()
		close(b.ended)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-b.ended
		if t.Failed() {
			b.logEnd()
		}
	})
	return b
}

var wholeGreeting = regexp.MustCompile(`(?s)Serving .*?\nTry: [^\n]*`)

// logEnd shows the last lines of the output, without a server's greeting.
func (b *background) logEnd() {
	const most = 12
	output := strings.TrimSpace(wholeGreeting.ReplaceAllString(b.output(), ""))
	if lines := strings.Split(output, "\n"); output != "" {
		b.t.Logf("%s wrote:\n%s", b.cmd, strings.Join(lines[max(len(lines)-most, 0):], "\n"))
	}
}

func (b *background) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.written.Write(text)
}

func (b *background) output() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.written.String()
}

// await fails if the process ends or patience runs out before a condition holds.
func (b *background) await(what string, holds func() bool) {
	b.t.Helper()
	for overdue := time.After(patience); !holds(); {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-overdue:
			b.t.Fatalf("%s: waited in vain for %s", b.cmd, what)
		case <-b.ended:
			if !holds() {
				b.t.Fatalf("%s ended before %s", b.cmd, what)
			}
		}
	}
}

func (b *background) awaitOutput(text string) {
	b.t.Helper()
	b.await(text, func() bool { return strings.Contains(b.output(), text) })
}

// awaitExit expects an exit status, and output that holds a text.
func (b *background) awaitExit(status int, text string) {
	b.t.Helper()
	select {
	case <-b.ended:
	case <-time.After(patience):
		b.t.Fatalf("%s does not end", b.cmd)
	}
	if b.cmd.ProcessState.ExitCode() != status || !strings.Contains(b.output(), text) {
		b.t.Fatalf("%s ended with %v, want %d and %q", b.cmd, b.cmd.ProcessState, status, text)
	}
}

func (b *background) interrupt() {
	b.t.Helper()
	if err := b.cmd.Process.Signal(os.Interrupt); err != nil {
		b.t.Skipf("a process cannot be interrupted here: %v", err)
	}
}
