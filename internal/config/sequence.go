package config

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/mind/sequence"
)

var (
	pricingKeys = []string{"instruction", "values", "with_thinking", "model"}
	computeKeys = slices.Concat(pricingKeys, []string{"value_selectors", "is_relation_output", "into"})
)

// readSequence checks it with some inputs before its own, which only running it gives.
func (w *Workspace) readSequence(o object, given ...json.RawMessage) (s agent.Sequence) {
	if instruction := o.require("instruction"); instruction.given() {
		s.Instructions = instruction.raw()
	}
	for _, entry := range o.get("values").oneOrMore(sequence.MaxValues) {
		s.Values = append(s.Values, entry.raw())
	}
	for _, entry := range o.get("value_selectors").oneOrMore(sequence.MaxSelectors) {
		s.Selectors = append(s.Selectors, readSelector(entry))
	}
	s.WithThinking, _ = o.get("with_thinking").flag()
	s.IsRelation, _ = o.get("is_relation_output").flag()
	s.Model, _ = o.get("model").text()
	if s.Model == agent.Builtin {
		o.get("model").fail("%q cannot write a script: name a model from %s", s.Model, modelsFile)
	} else if s.Model != "" {
		w.checkModel(o.get("model"), s.Model)
	}
	s, err := sequence.TakeLocations(s)
	if trial := s; o.check(err) && s.Instructions != nil {
		trial.Values = slices.Concat(given, s.Values)
		o.check(sequence.Check(trial))
	}
	return s
}

func readSelector(v value) (s agent.Selector) {
	o, _ := v.object("input", "index", "key")
	s.Input = o.require("input").positive(1)
	if index, ok := o.get("index").whole(0); ok {
		s.Index = new(int(min(index, math.MaxInt32)))
	}
	if key, ok := o.get("key").text(); ok {
		s.Key = &key
	}
	return s
}

// readPricingRule takes a sentence alone as the instruction.
func (w *Workspace) readPricingRule(f agentFile) *agent.Sequence {
	v := f.get("pricing")
	o := object{v, []field{{name: "instruction", label: v.label, value: v.node}}}
	switch {
	case !v.given():
		return nil
	case v.is(jsonfile.Object):
		o, _ = v.object(pricingKeys...)
	case !v.is(jsonfile.String):
		v.wrongKind(`a sentence, or an object with an "instruction"`)
		return nil
	}
	var s agent.Sequence
	switch sound := v.readsCleanly(func() { s = w.readSequence(o, json.RawMessage("{}")) }); {
	case !sound:
	case !sequence.IsScalar(s):
		v.fail("a pricing gives one price, so it cannot hold a tensor with axes")
	case s.Model == "" && f.definition.Model == agent.Builtin && s.ScriptLocation == nil:
		v.fail(`a model must write the script, and this seller has none: write {"instruction": "…", `+
			`"model": "<a name from %s>"}`, modelsFile)
	}
	return &s
}

func (f *flowFile) readComputation(v value) *engine.Computation {
	o, ok := v.object(computeKeys...)
	if !ok {
		f.agora.unread.assigned = true
		return nil
	}
	c := &engine.Computation{Sequence: f.workspace.readSequence(o)}
	f.agora.checkAgainstFlow(v, c.Sequence)
	f.agora.computations = append(f.agora.computations, c.Sequence)
	c.Into, ok = o.require("into").text()
	if ok {
		f.assign(o.get("into"), c.Into, "")
	} else {
		f.agora.unread.assigned = true
	}
	for _, written := range c.Values {
		var compiled expr.Value
		if o.get("values").check(json.Unmarshal(written, &compiled)) {
			f.use(o.get("values"), compiled.Variables())
		}
	}
	return c
}

// refuseLateComputations reports those that would still be running when the conversation has finished.
func refuseLateComputations(at value, callbacks []engine.Callback) {
	if slices.ContainsFunc(callbacks, func(c engine.Callback) bool { return c.Compute != nil }) {
		at.fail(`"compute" cannot be used on the way into a final state, since a finished conversation never changes`)
	}
}
