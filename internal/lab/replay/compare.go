package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/wording"
)

// Difference is a place where a replay departs from its record.
type Difference struct {
	Agent string `json:"agent"`
	// Period is that of the conversation, on an agora that has periods.
	Period int `json:"period,omitempty"`
	// Path leads into the conversation file, such as conversation[7].message.offers[0].total.
	Path string `json:"path"`
	// Recorded and Replayed are JSON, shortened, or "nothing".
	Recorded string `json:"recorded"`
	Replayed string `json:"replayed"`
}

// incidental are the keys that tell how a run went on its machine, not what happened in it.
var incidental = []string{"millis", "revision"}

// promptKeys hold what a model was told, and what was noted about its reply.
var promptKeys = []string{"prompt", "problem", "repairs"}

// Market times, as files and prompts write them.
var marketTime = regexp.MustCompile(
	`\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+(Z|[+-]\d\d:\d\d)|\w+day \d{4}-\d\d-\d\d( \d\d:\d\d)?`)

// Comparison says what counts as the same.
type Comparison struct {
	// IgnoreTimes is for an agora in real time, whose times cannot come again.
	IgnoreTimes bool
	// IgnorePrompts leaves out the wording of prompts, which a new version may change.
	IgnorePrompts bool
	// OnlyMessages compares what was said in the market, and nothing of how it was decided.
	OnlyMessages bool
	// Unfinished lets the replay stop short of the record.
	Unfinished bool
}

// First returns the difference that came about first in the market, or nil.
func (c Comparison) First(recorded, replayed map[string]Conversation) (first *Difference) {
	earliest := math.Inf(1)
	for _, id := range keysOf(recorded, replayed) {
		if d, when := c.conversations(recorded[id], replayed[id]); d != nil && (first == nil || when < earliest) {
			first, earliest = d, when
			first.Period = max(recorded[id].Period, replayed[id].Period)
		}
	}
	return first
}

// conversations also returns when the difference arose, counted in the market's messages.
func (c Comparison) conversations(recorded, replayed Conversation) (d *Difference, when float64) {
	const one = "a conversation"
	switch {
	case recorded.summary == nil:
		return &Difference{Agent: replayed.Agent, Path: "conversation", Recorded: nothing, Replayed: one}, math.Inf(1)
	case replayed.summary == nil && c.Unfinished:
		return nil, 0
	case replayed.summary == nil:
		return &Difference{Agent: recorded.Agent, Path: "conversation", Recorded: one, Replayed: nothing}, math.Inf(1)
	}
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		i, j = c.nextCompared(recorded, i), c.nextCompared(replayed, j)
		if j >= len(replayed.entries) && (c.Unfinished || i >= len(recorded.entries)) {
			break
		}
		when += 1e-6 // an entry that is no message comes just after the last one
		if i < len(recorded.Conversation) && recorded.Conversation[i].Message != nil {
			if number, err := strconv.Atoi(strings.TrimPrefix(recorded.Conversation[i].Message.ID, "m")); err == nil {
				when = float64(number)
			}
		}
		d = c.values(c.entry(recorded, i), c.entry(replayed, j))
		if d != nil {
			d.Agent, d.Path = recorded.Agent, fmt.Sprintf("conversation[%d]%s", i, d.Path)
			return d, when
		}
	}
	if c.OnlyMessages || c.Unfinished {
		return nil, 0
	}
	d = c.values(recorded.summary, replayed.summary)
	if d != nil {
		d.Agent, d.Path = recorded.Agent, strings.TrimPrefix(d.Path, ".")
	}
	return d, math.MaxFloat64
}

// nextCompared skips, along with the prompts, what versions record differently about a failed call: the newer
// ones the call itself, and the older ones a second beginning after it.
func (c Comparison) nextCompared(of Conversation, i int) int {
	for c.OnlyMessages && i < len(of.Conversation) && of.Conversation[i].Message == nil {
		i++
	}
	for ; c.IgnorePrompts && i < len(of.Conversation); i++ {
		entry := of.Conversation[i]
		failed := entry.Evaluation != nil && entry.Error != ""
		beginsAgain := i > 0 && entry.Move != nil && entry.Move.Source == ""
		if !failed && !beginsAgain {
			break
		}
	}
	return i
}

func (c Comparison) entry(of Conversation, i int) any {
	entry, isObject := item(of.entries, i).(map[string]any)
	if !isObject || !c.IgnorePrompts {
		return item(of.entries, i)
	}
	entry = maps.Clone(entry)
	maps.DeleteFunc(entry, func(key string, _ any) bool { return slices.Contains(promptKeys, key) })
	return entry
}

func (c Comparison) values(recorded, replayed any) *Difference {
	switch a := recorded.(type) {
	case map[string]any:
		if b, ok := replayed.(map[string]any); ok {
			return c.objects(a, b)
		}
	case []any:
		if b, ok := replayed.([]any); ok {
			return c.lists(a, b)
		}
	case string:
		if b, ok := replayed.(string); ok {
			return c.texts(a, b)
		}
	default:
		if recorded == replayed {
			return nil
		}
	}
	return &Difference{Recorded: show(recorded), Replayed: show(replayed)}
}

func (c Comparison) objects(recorded, replayed map[string]any) *Difference {
	// Of an offer that changed, its total says more than the flags that follow from it.
	for _, key := range slices.Concat([]string{"action", "total"}, keysOf(recorded, replayed)) {
		if slices.Contains(incidental, key) || predates(recorded, key) {
			continue
		}
		if d := c.values(recorded[key], replayed[key]); d != nil {
			d.Path = "." + key + d.Path
			return d
		}
	}
	return nil
}

// predates reports whether an object lacks a key because the version that recorded it did not write that yet.
// A check's "unless" is such a key. It only repeats what the flow says.
func predates(recorded map[string]any, key string) bool {
	return key == "unless" && recorded[key] == nil && recorded["condition"] != nil
}

func (c Comparison) lists(recorded, replayed []any) *Difference {
	for i := range max(len(recorded), len(replayed)) {
		if d := c.values(item(recorded, i), item(replayed, i)); d != nil {
			d.Path = fmt.Sprintf("[%d]%s", i, d.Path)
			return d
		}
	}
	return nil
}

// texts shows long ones from a little before where they part.
func (c Comparison) texts(recorded, replayed string) *Difference {
	if recorded != replayed && c.IgnoreTimes {
		recorded, replayed = marketTime.ReplaceAllString(recorded, "<time>"), marketTime.ReplaceAllString(replayed, "<time>")
	}
	if recorded == replayed {
		return nil
	}
	const lead = 40
	a, b, common := []rune(recorded), []rune(replayed), 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common > lead {
		recorded, replayed = "…"+string(a[common-lead:]), "…"+string(b[common-lead:])
	}
	return &Difference{Recorded: show(recorded), Replayed: show(replayed)}
}

const nothing = "nothing"

func show(value any) string {
	const longest = 160
	if value == nil {
		return nothing
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was read from JSON
	return wording.Shorten(strings.TrimSpace(text.String()), longest)
}

func item(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
