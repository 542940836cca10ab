package process

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// stubborn starts a child, and a grandchild that leaves the session and ignores SIGTERM. Each prints its id.
const stubborn = `sleep 600 & echo $!
	(setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' &)
	`

func startFamily(t *testing.T, rest string) (p *Process, pids []int) {
	output, input := io.Pipe()
	p, err := Start(Command{Line: stubborn + rest, Env: os.Environ(), Stdout: input})
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(output); len(pids) < 2 && lines.Scan(); {
		pid, err := strconv.Atoi(lines.Text())
		if err != nil {
			t.Fatal(err)
		}
		pids = append(pids, pid)
	}
	return p, pids
}

func expectGone(t *testing.T, pids []int) {
	for _, pid := range pids {
		if syscall.Kill(pid, 0) == nil {
			t.Errorf("the process %d is still there", pid)
		}
	}
}

func TestNothingOutlivesACommandThatEnds(t *testing.T) {
	t.Parallel()
	cue := t.TempDir() + "/cue"
	p, pids := startFamily(t, "until [ -e "+cue+" ]; do sleep 0.01; done; exit 7")
	if err := os.WriteFile(cue, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if status := p.Wait(); status != 7 {
		t.Errorf("the status is %d", status)
	}
	expectGone(t, pids)
}

func TestNothingOutlivesACommandThatIsStopped(t *testing.T) {
	t.Parallel()
	p, pids := startFamily(t, "wait")
	p.Stop()
	p.Wait()
	expectGone(t, pids)
}

func TestASignalShowsInTheStatusAndTheReaperLeavesNoVariable(t *testing.T) {
	var output strings.Builder
	p, err := Start(Command{Line: `echo "$AGORA_REAPER$OWN" >&2; kill -KILL $$`, Env: []string{"OWN=x"}, Stderr: &output})
	if err != nil {
		t.Fatal(err)
	}
	if status := p.Wait(); status != 137 || output.String() != "x\n" {
		t.Errorf("the status is %d, after %q", status, output.String())
	}
}
