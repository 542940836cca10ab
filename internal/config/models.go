package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/llm"
)

var modelKeys = []string{
	"provider", "model", "baseUrl", "apiKeyEnv", "temperature", "maxTokens", "replyMode", "reasoning",
	"contextTokens", "timeout", "retries", "maxInFlight", "inputPrice", "outputPrice", "extraBody", "headers",
}

func (w *Workspace) readModels(top listing) {
	root, ok := top.optional(modelsFile)
	w.Models, w.allModelsBroken = map[string]llm.Config{}, !ok
	repeated := repeatedKeys(root)
	for _, entry := range root.members() {
		var config llm.Config
		if root.readsCleanly(func() { config = readModel(entry) }) && !repeated[entry.name] {
			w.Models[entry.name] = config
		} else {
			w.brokenModels = append(w.brokenModels, entry.name)
		}
	}
	w.ModelProblems = w.ModelProblems.sorted()
}

func repeatedKeys(v value) map[string]bool {
	repeated := map[string]bool{}
	if v.is(jsonfile.Object) {
		for _, m := range v.node.Members {
			_, repeated[m.Key.Text] = repeated[m.Key.Text]
		}
	}
	return repeated
}

func readModel(entry member) llm.Config {
	if err := agora.CheckLabel(entry.name); err != nil {
		entry.key.fail("a model's name: %v", err)
	} else if strings.EqualFold(entry.name, agent.Builtin) {
		entry.key.fail("the name %q belongs to the rule-based agents: choose another", agent.Builtin)
	}
	if !entry.value.is(jsonfile.Object) {
		entry.value.wrongKind(`an object with "provider" and "model", under a name of your choice`)
		return llm.Config{}
	}
	o, _ := entry.value.object(modelKeys...)
	config := readModelKeys(o)
	placeErrors(o, config.Validate())
	return config
}

func readModelKeys(o object) llm.Config {
	text := func(key string) string {
		text, _ := o.get(key).text()
		return strings.TrimSpace(text)
	}
	config := llm.Config{
		Provider: strings.ToLower(text("provider")), Model: text("model"),
		BaseURL: text("baseUrl"), APIKeyEnv: text("apiKeyEnv"),
		ReplyMode:     llm.ReplyMode(strings.ToLower(text("replyMode"))),
		Reasoning:     llm.Reasoning(strings.ToLower(text("reasoning"))),
		MaxTokens:     o.get("maxTokens").positive(0),
		ContextTokens: o.get("contextTokens").positive(0),
		MaxInFlight:   o.get("maxInFlight").positive(0),
		Timeout:       o.get("timeout").duration(0),
		InputPrice:    readTokenPrice(o.get("inputPrice")),
		OutputPrice:   readTokenPrice(o.get("outputPrice")),
		ExtraBody:     readExtraBody(o.get("extraBody")),
		Headers:       readHeaders(o.get("headers")),
	}
	if temperature, ok := o.get("temperature").number(); ok {
		config.Temperature = &temperature
	}
	if retries, ok := o.get("retries").whole(0); ok {
		config.Retries = new(int(retries))
	}
	return config
}

func readExtraBody(v value) string {
	if !v.expect(jsonfile.Object) {
		return ""
	}
	return string(v.raw())
}

func readHeaders(v value) *llm.Headers {
	if !v.expect(jsonfile.Object) {
		return nil
	}
	headers := llm.Headers{}
	for _, m := range v.members() {
		m.value.label = v.label // a name that is a whole line of curl's may hold a secret
		if m.value.is(jsonfile.Bool) {
			headers[m.name] = m.value.node.Text
		} else if text, ok := m.value.figure("text"); ok {
			headers[m.name] = text
		}
	}
	return &headers
}

func readTokenPrice(v value) decimal.Decimal {
	price, _ := v.number()
	if price > agora.MaxQuantity || price < -agora.MaxQuantity {
		v.fail("out of range: the limit is %d", agora.MaxQuantity)
		return decimal.Zero
	}
	return decimal.NewFromFloat(price)
}

// placeErrors puts each of the errors that llm.Config.Validate has joined at its key.
func placeErrors(entry object, err error) {
	var joined interface{ Unwrap() []error }
	var keyed interface{ Key() string }
	switch {
	case errors.As(err, &joined):
		for _, part := range joined.Unwrap() {
			placeErrors(entry, part)
		}
	case errors.As(err, &keyed):
		placeComplaint(entry, keyed.Key(), err.Error())
	case err != nil:
		entry.fail("%v", err)
	}
}

func placeComplaint(entry object, key, complaint string) {
	at := entry.get(key)
	switch {
	case !at.given():
		entry.fail("%s", complaint)
	case at.is(jsonfile.String), at.is(jsonfile.Number) && key != "provider" && key != "model",
		at.is(jsonfile.Object) && (key == "headers" || key == "extraBody"):
		// Any other kind was reported when it was read.
		at.label = entry.label
		at.fail("%s", complaint)
	}
}

// checkModel refuses a name that is neither builtin nor a sound entry of models.JSON.
func (w *Workspace) checkModel(at value, name string) {
	if _, ok := w.Models[name]; ok || name == agent.Builtin {
		return
	}
	if w.allModelsBroken || slices.Contains(w.brokenModels, name) {
		at.fail("the model %s cannot be used until its errors in %s are fixed", quote(name), modelsFile)
		return
	}
	known := slices.Concat([]string{agent.Builtin}, slices.Sorted(maps.Keys(w.Models)), w.brokenModels)
	at.fail("unknown model %s: it is not in %s%s", quote(name), modelsFile, advise(name, known))
}
