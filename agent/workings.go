package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/llm"
)

const (
	mostWorkings = 8
	// mostWorked is how many characters of a call, and of its result, a model reads again.
	mostWorked = 4000
)

// Workings are an agent's last uses of tools, as its model is reminded of them.
type Workings struct {
	Uses []Working `json:"uses,omitempty"`
	// Earlier counts those from before the last plan.
	Earlier int `json:"earlier,omitempty"`
}

// Working is one use of a tool, in words.
type Working struct {
	Call   string `json:"call"`
	Result string `json:"result"`
}

// With returns the workings with one more, and without the oldest if they are too many.
func (w Workings) With(use ToolUse) Workings {
	call := strings.TrimSpace(fmt.Sprint(use.Name, " ", use.Language)) + " " +
		quoteEnds(cmp.Or(use.Code, use.Command, use.Instruction), mostWorked/2)
	if len(use.Values) > 0 {
		call += " with " + quoteEnds(quoteJSON(use.Values), mostWorked/4)
	}
	dropped := max(len(w.Uses)+1-mostWorkings, 0)
	return Workings{append(slices.Clone(w.Uses[dropped:]), Working{call, use.words()}), max(w.Earlier-dropped, 0)}
}

// words quotes what code has printed, since that may repeat what other agents said.
func (u ToolUse) words() string {
	var parts, shown []string
	for _, display := range u.Displays {
		if display.Type == "application/json" {
			shown = append(shown, string(display.Data))
		} else {
			shown = append(shown, "<"+display.Type+">")
		}
	}
	texts := [][2]string{
		{"printed", u.Output}, {"displayed", strings.Join(shown, "\n")}, {"value", u.Value}, {"error", u.Error},
	}
	texts = slices.DeleteFunc(texts, func(text [2]string) bool { return text[1] == "" })
	for _, text := range texts {
		parts = append(parts, text[0]+" "+quoteEnds(text[1], mostWorked/len(texts)))
	}
	if u.ExitCode != nil {
		parts = append(parts, fmt.Sprint("exit status ", *u.ExitCode))
	}
	if u.Planned {
		parts = append(parts, "handed in a plan")
	}
	return strings.TrimSpace(cmp.Or(strings.Join(parts, "; "), "no output") + ". " + u.Notice)
}

func quoteEnds(text string, most int) string { return strconv.Quote(ends(text, most)) }

func ends(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most/2]) + " […] " + string(runes[len(runes)-most/2:])
	}
	return text
}

// recall writes as many of the last uses as fit. The very last is always there, if need be cut.
func (w Workings) recall(room int) string {
	var entries []string
	for i, use := range slices.Backward(w.Uses) {
		entry := use.Call + "\n  Result: " + use.Result
		if i < w.Earlier {
			entry = "Before your last plan: " + entry
		}
		tokens := llm.EstimateTokens(entry)
		if tokens > room && len(entries) > 0 {
			break
		} else if tokens > room {
			entry = use.cut(len(entry) * max(room, 0) / tokens)
		}
		entries, room = append(entries, entry), room-tokens
	}
	slices.Reverse(entries)
	return list("Your last uses of tools:", "", entries)
}

// cut quotes again, since a cut may take a closing mark with it.
func (w Working) cut(most int) string {
	most = max(most, 300)
	return quoteEnds(w.Call, most/4) + "\n  Result: " + quoteEnds(w.Result, most/2)
}

// forgotten tells of kernels that have been lost since they were last used.
func forgotten(languages []string) string {
	if len(languages) == 0 {
		return ""
	}
	return "The variables of your earlier " + strings.Join(languages, " and ") +
		" cells are gone, because their kernel was restarted."
}
