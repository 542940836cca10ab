package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/wording"
)

// MaxRuns is the largest grid of an experiment.
const MaxRuns = 100_000

// Experiment is a grid of runs: agoras × models × variants × seeds.
type Experiment struct {
	Title  string
	Agoras []string
	// Models are for the buyers. An empty name leaves each buyer its own.
	Models   []string
	Variants []Variant
	Seeds    []int64
	// Parallel is how many runs go on at once, and MaxTokens what all may use. Zero is not set.
	Parallel, MaxTokens int
}

// Variant is a set of overrides. The agora as it is has no label.
type Variant struct {
	Label     string
	Overrides []Override
}

// ReadExperiment reads an experiment's file, for the agoras of this workspace.
func (w *Workspace) ReadExperiment(file string) (*Experiment, error) {
	data, err := readLimited(os.DirFS(filepath.Dir(file)), filepath.Base(file), jsonfile.MaxBytes)
	if errors.Is(err, fs.ErrInvalid) {
		err = errSpecialFile
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", file, wording.Cause(err))
	}
	var problems Problems
	o, _ := parse(file, data, &problems).
		object("title", "agoras", "models", "variants", "overrides", "seeds", "parallel", "maxTokens")
	e := &Experiment{
		Title:    cmp.Or(o.get("title").optionalLine(), stem(filepath.Base(file))),
		Agoras:   axis(o.require("agoras"), "", w.readAgoraName),
		Models:   axis(o.get("models"), "", value.oneLine),
		Variants: readVariants(o.get("variants")),
		Seeds:    readSeeds(o.get("seeds")),
		Parallel: o.get("parallel").positive(0), MaxTokens: o.get("maxTokens").positive(0),
	}
	for _, m := range o.get("overrides").members() {
		if e.checkSize(o) {
			e.Variants = cross(e.Variants, readChoices(m))
		}
	}
	e.checkSize(o)
	if len(problems) == 0 {
		w.checkEffects(e, o)
	}
	if len(problems) > 0 {
		return nil, problems.sorted()
	}
	return e, nil
}

// UseModels puts some models in the place of the file's. With none it changes nothing.
func (e *Experiment) UseModels(names []string) error {
	if len(names) == 0 {
		return nil
	}
	setsModel := func(o Override) bool { return strings.EqualFold(o.Path, "buyers.model") }
	for _, variant := range e.Variants {
		if slices.ContainsFunc(variant.Overrides, setsModel) {
			return errors.New(`the experiment sets "buyers.model" itself`)
		}
	}
	e.Models = nil
	for _, name := range names {
		if strings.TrimSpace(name) == "" {
			return errors.New("the name is empty")
		}
		if !slices.Contains(e.Models, name) {
			e.Models = append(e.Models, name)
		}
	}
	return nil
}

func (e *Experiment) checkSize(at object) bool {
	if float64(len(e.Agoras))*float64(len(e.Models))*float64(len(e.Variants))*float64(len(e.Seeds)) > MaxRuns {
		at.fail("the grid is too large: the limit is %d runs", MaxRuns)
		return false
	}
	return true
}

// mostChoices bounds each list of an experiment but the seeds.
const mostChoices = 100

// axis reads a list without repeats, or one value alone.
func axis[T comparable](v value, fallback T, read func(value) T) (values []T) {
	seen := map[T]bool{}
	for _, item := range v.filled().oneOrMore(MaxRuns) {
		var one T
		if item.readsCleanly(func() { one = read(item) }) && seen[one] {
			item.fail("%v is listed twice", one)
		}
		values, seen[one] = append(values, one), true
	}
	if len(values) == 0 {
		return []T{fallback}
	}
	return values
}

func (w *Workspace) readAgoraName(v value) string {
	name, ok := v.name()
	if !ok {
		return ""
	}
	if found, err := w.selected([]string{name}); v.check(err) {
		return found[0].Name
	}
	return ""
}

// readSeeds takes a number for that many seeds, from 1.
func readSeeds(v value) (seeds []int64) {
	if v.is(jsonfile.List) {
		return axis(v, 1, func(item value) int64 {
			seed, _ := item.whole(-agora.MaxQuantity)
			return seed
		})
	}
	for seed := range min(v.positive(1), MaxRuns+1) {
		seeds = append(seeds, int64(seed+1))
	}
	return seeds
}

func readVariants(v value) (variants []Variant) {
	for _, named := range v.members() {
		variant := Variant{Label: named.key.oneLine()}
		for _, m := range named.value.members() {
			variant.Overrides = append(variant.Overrides, Override{m.name, m.value.plain()})
		}
		variants = append(variants, variant)
	}
	if len(variants) == 0 {
		return []Variant{{}}
	}
	return variants
}

// readChoices makes a variant of each value that a path is to take. Null is one too.
func readChoices(m member) (variants []Variant) {
	nodes := []*jsonfile.Node{m.value.node}
	if m.value.is(jsonfile.List) {
		nodes = m.value.node.Items
	}
	if len(nodes) == 0 || len(nodes) > mostChoices {
		m.value.fail("there are %d values to try, and there must be 1 to %d", len(nodes), mostChoices)
		return []Variant{{}}
	}
	for i, node := range nodes {
		v := m.value.child(m.name, node)
		choice := Variant{m.name + "=" + labelOf(v, i), []Override{{m.name, v.plain()}}}
		if slices.ContainsFunc(variants, func(other Variant) bool { return other.Label == choice.Label }) {
			v.fail("this value is listed twice")
		}
		variants = append(variants, choice)
	}
	return variants
}

// labelOf names a long value, such as a prompt, by its start and its place in the list.
func labelOf(v value, position int) string {
	const longest = 40
	label := v.node.Text
	if !v.is(jsonfile.String) {
		data, _ := json.Marshal(v.plain()) // it was read from JSON
		label = string(data)
	}
	runes := []rune(strings.Join(strings.Fields(label), " "))
	if len(runes) > longest {
		return fmt.Sprintf("%s… (%d)", string(runes[:longest]), position+1)
	}
	return string(runes)
}

func cross(first, second []Variant) (both []Variant) {
	for _, a := range first {
		for _, b := range second {
			both = append(both, Variant{strings.TrimPrefix(a.Label+", "+b.Label, ", "), slices.Concat(a.Overrides, b.Overrides)})
		}
	}
	return both
}
