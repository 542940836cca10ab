package shell_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/shell"
	"github.com/agora/agora/internal/testing/codetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestOneCommandOrTwoStagesAreAccepted(t *testing.T) {
	for _, command := range []string{
		"ls", "ls;", "  wc -l a.txt\n", "sort a | uniq -c > b 2>&1", "A=1 env", "echo $((1 + 2)) ${HOME}",
		"ls # for x in y; do",
		`echo "a | b | c && for"`, `grep -e 'if; then' a`, `echo \; \| \|`, "awk '{print $1}' a", "python3 sum.py -c 3",
		"cat a | python3 sum.py",
		"python3 -m pytest -c a.ini", "python3 --version", "node app.js -e", "echo python3 -c", "grep -c bash a",
		"ls | xargs python3", "timeout 5 ls -c",
		"find . -name eval", "echo x | node --version",
	} {
		if err := shell.Check(command); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestAProgramIsSentToEval(t *testing.T) {
	for what, commands := range map[string][]string{
		"a loop":           {"for i in 1 2; do echo $i; done", "ls | while read f; do :; done", "until false; do :; done"},
		"a conditional":    {"if true; then ls; fi", "ls && pwd", "ls || pwd", "case a in a) ls;; esac", "[[ -e a ]]"},
		"a heredoc":        {"cat <<END\na\nEND", "cat <<< a"},
		"several lines":    {"ls\npwd", "echo 'a\nb'", "ls \\\n -l"},
		"a list":           {"ls; pwd"},
		"a pipeline of 3":  {"ls | sort | head", "ls |& sort | head"},
		"inside another":   {"echo $(ls)", "echo `ls`", `echo "${a:-$(ls)}"`, "diff <(ls) a", "a=$(ls)"},
		"a background job": {"sleep 1 &"},
		"a shell program":  {"(ls)", "{ ls; }", "f() { ls; }", "coproc ls"},
		"cannot be parsed": {"echo 'a", "ls |", strings.Repeat("$(", 4000)},
		"more than 8192":   {strings.Repeat("a", 9000)},
		"an inline script": {
			"python3 -c 'print(1)'", "/usr/bin/python3.11 -Ic1", "python -X utf8 -c 1", "node -e 1", "node --eval=1",
			"node -p 1", "bash -lc ls",
			`"s"'h' -c ls`, "perl -ne print", "eval ls", "env A=1 timeout 5 python3 -c 1", "ls | xargs sh -c ls",
			"echo 'print(1)' | python3",
			"echo ls | bash -", "find . -exec sh -c ls ';'", "$SHELL -c ls",
		},
	} {
		for _, command := range commands {
			if err := shell.Check(command); agora.CodeOf(err) != agora.CodeInvalid || !strings.Contains(err.Error(), what) ||
				!strings.Contains(err.Error(), "eval") {
				t.Errorf("%.50s: got %v, want %q", command, err, what)
			}
		}
	}
}

func open(t *testing.T) shell.Shell {
	codetest.Need(t, "bash")
	return shell.Shell{Folder: t.TempDir()}
}

func TestCommands(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		shell.Command
		want string
	}{
		{shell.Command{Line: "printf 'b\\na\\n' > list"}, " 0 false"},
		{shell.Command{Line: "sort list | head -1"}, "a\n 0 false"},
		{shell.Command{Line: "touch new"}, " 0 false"},
		{shell.Command{Line: "sed -i s/b/c/ list"}, " 0 false"},
		{shell.Command{Line: "cp list copy"}, " 0 false"},
		{shell.Command{Line: "cat copy none"}, "c\na\ncat: none: No such file or directory\n 1 false"},
		{shell.Command{Line: "cat"}, " 0 false"},
		{shell.Command{Line: "test -t 1"}, " 1 false"},
		{shell.Command{Line: "stty size", PTY: true}, "24 120\n 0 false"},
		{shell.Command{Line: "sleep 100 | cat", Timeout: 50 * time.Millisecond}, " 137 true"},
		{shell.Command{Line: "cat", PTY: true}, " 0 false"},
		{shell.Command{Line: "sleep 100", PTY: true, Timeout: 50 * time.Millisecond}, " 137 true"},
	} {
		result, err := s.Run(t.Context(), c.Command)
		if got := fmt.Sprint(result.Output, " ", result.Code, result.TimedOut); err != nil || got != c.want {
			t.Errorf("%s: got %q (%v), want %q", c.Line, got, err, c.want)
		}
	}
	long, _ := s.Run(t.Context(), shell.Command{Line: "seq 1000000"})
	if len(long.Output) > 33<<10 || !strings.HasPrefix(long.Output, "1\n2\n") ||
		!strings.HasSuffix(long.Output, "\n1000000\n") {
		t.Errorf("kept %d bytes: %.20q", len(long.Output), long.Output)
	}
}

func TestATerminalIsWrittenResizedAndKilled(t *testing.T) {
	terminal, err := open(t).Terminal(shell.Size{Rows: 10, Columns: 200}, "dumb")
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	defer time.AfterFunc(time.Minute, terminal.Kill).Stop()
	screen := bufio.NewReader(terminal)
	converse := func(keys, shown string) {
		t.Helper()
		_, _ = io.WriteString(terminal, keys)
		for all := ""; !strings.HasSuffix(all, shown); {
			next, err := screen.ReadByte()
			all += string(next)
			if err != nil || strings.Contains(all, "bash:") {
				t.Fatalf("after %q came %q (%v), want %q", keys, all, err, shown)
			}
		}
	}
	converse("", "sandbox:~$ ")
	converse("for i in 1 2; do stty size; done\n", "10 200\r\n10 200\r\nsandbox:~$ ")
	if err := terminal.Resize(shell.Size{Rows: 33, Columns: 111}); err != nil {
		t.Fatal(err)
	}
	converse("stty size; cat -n\nechoed\n", "33 111")
	converse("", "1\techoed")
	converse("\x03", "sandbox:~$ ")
	terminal.Kill()
	if _, err := io.ReadAll(screen); err != nil || terminal.Wait().Code != 137 {
		t.Errorf("got %v and %v after the kill", err, terminal.Wait())
	}
}
