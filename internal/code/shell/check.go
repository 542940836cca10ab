package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agora/agora/agora"
)

const (
	maxCommand = 8 << 10
	maxStages  = 2
)

// Check refuses all but one command, or a pipeline of two. It steers a model toward
// cells, where a program is easier to get right. It is the sandbox that makes either safe.
func Check(command string) error {
	command = strings.TrimSpace(command)
	if len(command) > maxCommand {
		return refusal(fmt.Sprintf("a command of more than %d bytes", maxCommand))
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(command), "")
	if err != nil {
		return agora.Errorf(agora.CodeInvalid, "the command cannot be parsed (%v): mend it, or write a cell with eval", err)
	}
	switch what := construct(file); {
	case what != "":
		return refusal(what)
	case len(file.Stmts) == 0:
		return agora.Errorf(agora.CodeInvalid, "the command is empty")
	case strings.ContainsAny(command, "\r\n"):
		return refusal("a script of several lines")
	case len(file.Stmts) > 1:
		return refusal("a list of commands")
	}
	return checkStages(stages(file.Stmts[0]))
}

func refusal(what string) error {
	return agora.Errorf(agora.CodeInvalid,
		"bash runs one command or a pipeline of two, and this is %s: write it as a cell with eval", what)
}

// construct names the first thing that makes a program of a command, or returns "".
func construct(file *syntax.File) (what string) {
	syntax.Walk(file, func(node syntax.Node) bool {
		if what == "" {
			what = describe(node)
		}
		return what == ""
	})
	return what
}

func describe(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.ForClause, *syntax.WhileClause:
		return "a loop"
	case *syntax.IfClause, *syntax.CaseClause, *syntax.TestClause:
		return "a conditional"
	case *syntax.BinaryCmd:
		if n.Op == syntax.AndStmt || n.Op == syntax.OrStmt {
			return "a conditional"
		}
	case *syntax.Redirect:
		if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc || n.Op == syntax.WordHdoc {
			return "a heredoc"
		}
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return "a command inside another"
	case *syntax.Stmt:
		if n.Background {
			return "a background job"
		}
	case *syntax.CallExpr:
	case syntax.Command:
		return "a shell program"
	}
	return ""
}

func stages(statement *syntax.Stmt) [][]string {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return slices.Concat(stages(command.X), stages(command.Y))
	case *syntax.CallExpr:
		var words []string
		for _, word := range command.Args {
			words = append(words, unquote(word.Parts))
		}
		return [][]string{words}
	}
	return [][]string{nil}
}

// unquote writes "$" for what only running the command would tell.
func unquote(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(p.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(p.Parts))
		default:
			text.WriteString("$")
		}
	}
	return text.String()
}

func checkStages(stages [][]string) error {
	if len(stages) > maxStages {
		return refusal(fmt.Sprintf("a pipeline of %d", len(stages)))
	}
	for i, words := range stages {
		if isInline(words, i > 0) {
			return refusal("an inline script")
		}
	}
	return nil
}
