//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// pageBlock matches commands, or the output of the commands above. A comment before a block may say
// "not run: REASON", or "until shown" for commands that a person would repeat until their output appears.
var pageBlock = regexp.MustCompile("(?s)(?:<!-- ([^\n]*) -->\n)?```(sh|text)\n(.*?)```")

// definition matches the variables and functions that a shell keeps for later commands.
var definition = regexp.MustCompile(`(?ms)^\w+=\S+$|^\w+\(\) \{$.*?^\}$`)

// reader types a page's commands as a person does, in one terminal beside that of the server.
// Only the ports are the test's own.
type reader struct {
	t           *testing.T
	dir         string
	environment []string
	// definitions are those of the blocks so far, since each block gets a new shell.
	definitions string
	server      *server
	// commands counts the blocks that were run, and output is that of the last.
	commands int
	output   string
}

func newReader(t *testing.T) *reader {
	t.Helper()
	_, err := exec.LookPath("curl")
	if err != nil {
		lacking(t, "curl is not installed")
	}
	dir := filepath.Join(t.TempDir(), "home")
	err = os.Mkdir(dir, 0o755)
	if err != nil {
		t.Fatal(err)
	}
	return &reader{t: t, dir: dir, environment: []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}}
}

func (r *reader) follow(page string) {
	r.t.Helper()
	repeat := ""
	for _, block := range pageBlock.FindAllStringSubmatch(page, -1) {
		switch comment, kind, text := block[1], block[2], block[3]; {
		case strings.HasPrefix(comment, "not run: "):
		case comment == "until shown":
			repeat = text
		case kind == "text" && repeat != "":
			r.server.await(text, func() bool { return missingLine(r.run(repeat), text) == "" })
			repeat = ""
		case kind == "text":
			missing := missingLine(r.output, text)
			if missing != "" {
				r.t.Fatalf("%s is missing from:\n%s", missing, r.output)
			}
		case text == "agora-server serve\n":
			r.server = serve(r.t, r.dir)
		default:
			r.run(text)
		}
	}
}

func (r *reader) run(commands string) string {
	r.t.Helper()
	if r.server != nil {
		commands = strings.ReplaceAll(commands, "127.0.0.1:8080", strings.TrimPrefix(r.server.http, "http://"))
	}
	folder := filepath.Join(r.t.TempDir(), "folder")
	shell := exec.CommandContext(r.t.Context(), "sh", "-ec", r.definitions+commands+"\npwd >'"+folder+"'")
	shell.Dir, shell.Env = r.dir, append(os.Environ(), r.environment...)
	output, err := shell.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", commands, err, output)
	}
	for _, defined := range definition.FindAllString(commands, -1) {
		r.definitions += defined + "\n"
	}
	r.commands++
	r.dir, r.output = strings.TrimSpace(readText(r.t, folder)), string(output)
	return r.output
}

// missingLine returns the first of the lines that a page shows and the output lacks.
func missingLine(output, shown string) string {
	for line := range strings.Lines(shown) {
		line = strings.TrimSpace(line)
		if line != "…" && !strings.Contains(output, line) {
			return line
		}
	}
	return ""
}
