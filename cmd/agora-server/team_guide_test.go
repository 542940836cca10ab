//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRunningItForATeamGoesAsWritten types the guide's commands, and expects each line
// that it shows in the output of the commands above it. Only the ports are the test's own.
func TestRunningItForATeamGoesAsWritten(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		lacking(t, "curl is not installed")
	}
	var s *server
	dir, output, functions, ports := t.TempDir(), "", "", strings.NewReplacer()
	run := func(script string) string {
		shell := exec.CommandContext(t.Context(), "sh", "-ec", ports.Replace(functions+script))
		shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
		written, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, written)
		}
		return string(written)
	}
	for _, block := range guideBlock.FindAllStringSubmatch(readText(t, "../../docs/guides/team.md"), -1) {
		switch kind, text := block[1], block[2]; {
		case kind == "text":
			for shown := range strings.Lines(text) {
				if !strings.Contains(output, strings.TrimSpace(shown)) {
					t.Fatalf("%s is missing from:\n%s", shown, output)
				}
			}
		case text == "agora-server serve\n":
			s = serve(t, dir)
			ports = strings.NewReplacer("http://127.0.0.1:8080", s.http)
		case strings.HasPrefix(text, "call() {"):
			functions = text
		case text == "call ralph /approvals\n":
			s.await("the approval", func() bool {
				output = run(text)
				return strings.Contains(output, "pending")
			})
		default:
			output = run(text)
			if strings.Contains(text, "cd team") {
				dir = filepath.Join(dir, "team")
			}
		}
	}
	run("grep -q Ralph ralph.csv && ! grep -q Mona ralph.csv && agora-server audit")
}
