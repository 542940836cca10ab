package shell

import (
	"path"
	"slices"
	"strings"
)

// interpreter says how a program can be given a script on its command line.
type interpreter struct {
	// inline are the letters of the options that take a script, and long the same options' long names.
	inline string
	long   []string
	// valued are the letters of options that take another value, and module those that name what is run.
	valued, module string
}

var (
	posixShell   = interpreter{inline: "c", valued: "oO"}
	javaScript   = interpreter{inline: "ep", long: []string{"--eval", "--print"}, valued: "r"}
	interpreters = map[string]interpreter{
		"sh":     posixShell,
		"bash":   posixShell,
		"dash":   posixShell,
		"ash":    posixShell,
		"zsh":    posixShell,
		"ksh":    posixShell,
		"$":      posixShell,
		"python": {inline: "c", valued: "WX", module: "m"},
		"node":   javaScript, "nodejs": javaScript, "bun": javaScript,
		"perl": {inline: "eE", valued: "MI"}, "ruby": {inline: "e", valued: "rI"}, "php": {inline: "r"}, "lua": {inline: "e"},
	}
	// wrappers run a command that is among their arguments.
	wrappers = strings.Fields("builtin busybox command env exec nice nohup setsid stdbuf sudo time timeout watch xargs")
)

// isInline reports whether a command runs a script that is in its arguments, or comes down its pipe.
func isInline(words []string, piped bool) bool {
	if len(words) == 0 {
		return false
	}
	name := strings.TrimRight(path.Base(words[0]), "0123456789.")
	if known, ok := interpreters[name]; ok {
		return known.isInline(words[1:], piped)
	}
	if name == "find" {
		exec := slices.IndexFunc(words, func(word string) bool {
			return strings.HasPrefix(word, "-exec") || strings.HasPrefix(word, "-ok")
		})
		return exec >= 0 && isInline(words[exec+1:], false)
	}
	for i := 1; i < len(words) && slices.Contains(wrappers, name); i++ {
		// A wrapper among the arguments is covered by this very loop.
		inner := path.Base(words[i])
		if !slices.Contains(wrappers, inner) && inner != "$" && isInline(words[i:], piped && name != "xargs") {
			return true
		}
	}
	return name == "eval" || name == "trap"
}

func (in interpreter) isInline(args []string, piped bool) bool {
	for i := 0; i < len(args) && args[i] != "-"; i++ {
		option, _, _ := strings.Cut(args[i], "=")
		switch {
		case slices.Contains(in.long, option):
			return true
		case option == "--version" || option == "--help":
			return false
		case strings.HasPrefix(option, "--"):
		case !strings.HasPrefix(option, "-"):
			return false // a script's file
		default:
			at := strings.IndexAny(option, in.inline+in.valued+in.module)
			switch {
			case at < 0:
			case strings.ContainsAny(option[at:at+1], in.inline):
				return true
			case strings.ContainsAny(option[at:at+1], in.module):
				return false
			case at == len(option)-1:
				i++
			}
		}
	}
	return piped
}
