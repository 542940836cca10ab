package outside

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/lab/outside/process"
	"github.com/agora/agora/internal/wording"
)

const (
	// logsDir is the folder of a run that holds the agents' output.
	logsDir = "logs"
	// withheld stands for an agent's token wherever that would be written down.
	withheld = "[token]"
	// longestLastLine bounds what a report quotes of an agent's standard error.
	longestLastLine = 200
)

// program is an agent's command while it runs, and what it has left.
type program struct {
	*process.Process
	// gone is closed once the fields below are set.
	gone     chan struct{}
	status   int
	lastLine string
	err      error
}

// logOf returns the path, within the run's folder, at which one of an agent's streams is kept.
func logOf(a Agent, stream string) string {
	return path.Join(logsDir, agora.ID(a.Name)+"."+stream+".log")
}

// startProgram calls ended once the command has ended, and its output is in the run's folder.
func startProgram(a Agent, ports *listeners, ended func()) (*program, error) {
	dir, token := ports.run.Dir, ports.tokens[a.Name]
	if err := os.MkdirAll(filepath.Join(dir, logsDir), 0o750); err != nil {
		return nil, err
	}
	var stdout, stderr sandbox.Excerpt
	running, err := process.Start(process.Command{
		Line: a.Command, Env: ports.environment(a), Stdout: &stdout, Stderr: &stderr,
	})
	if err != nil {
		return nil, err
	}
	p := &program{Process: running, gone: make(chan struct{})}
	keep := func(stream string, output *sandbox.Excerpt) string {
		text := strings.ReplaceAll(output.String(), token, withheld)
		p.err = errors.Join(p.err, os.WriteFile(filepath.Join(dir, logOf(a, stream)), []byte(text), 0o600))
		return text
	}
	go func() {
		p.status = running.Wait()
		keep("stdout", &stdout)
		p.lastLine = lastLineOf(keep("stderr", &stderr))
		close(p.gone)
		ended()
	}()
	return p, nil
}

func lastLineOf(text string) string {
	text = strings.TrimSpace(text)
	return wording.Shorten(strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), longestLastLine)
}
