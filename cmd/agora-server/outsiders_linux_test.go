package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAnOutsideAgentIsToldWhoAndWhereItIs(t *testing.T) {
	dir := t.TempDir()
	launch(t, command(t, dir, "simulate", "--seed", "5", "--agent", "XENOS=env > seen")).awaitExit(1, "Xenos was silent")
	seen := readText(t, filepath.Join(dir, "seen"))
	for _, want := range []string{
		"AGORA_AGENT_URL=http://127.0.0.1:", "/v1/agoras/heraklion/agents/xenos\n", "AGORA_AGENT_TOKEN=agora_",
		"AGORA_BROKER=tcp://127.0.0.1:", "AGORA_AGORA=heraklion\n", "AGORA_AGENT=xenos\n", "AGORA_SEED=5\n",
	} {
		equal(t, want, strings.Contains(seen, want), true)
	}
}

func TestNoProcessOutlivesALabThatIsEnded(t *testing.T) {
	const family = `Xenos=(setsid sh -c 'echo $$ > new; mv new grandchild; exec sleep 600' &); sleep 600`
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			lab, pid := launch(t, command(t, dir, "simulate", "--out", "run", "--agent", family)), 0
			lab.await("the grandchild", func() bool {
				text, _ := os.ReadFile(filepath.Join(dir, "grandchild"))
				pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
				return pid > 0
			})
			equal(t, "signalling", lab.cmd.Process.Signal(signal), nil)
			<-lab.ended
			// A lab that is interrupted waits for the end of its agents, and one that is killed cannot.
			for deadline := time.Now().Add(patience); syscall.Kill(pid, 0) == nil; time.Sleep(20 * time.Millisecond) {
				if signal == syscall.SIGINT || time.Now().After(deadline) {
					t.Fatalf("the process %d is still there", pid)
				}
			}
			launch(t, command(t, dir, "simulate", "--out", "run")).awaitExit(2, "cannot be resumed")
			launch(t, command(t, dir, "replay", "run")).awaitExit(1, "cannot be replayed")
		})
	}
}
