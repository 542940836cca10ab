package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	xenosFile = "heraklion/agents/Xenos.JSON"
	agoraFile = "heraklion/agora.JSON"
	olives    = `{"items": [{"item": "black olives", "quantity": 4}]}`
)

func heraklion(t *testing.T) worktest.Workspace {
	return worktest.Heraklion(t).Set(xenosFile, `{"remote": true}`).Set(agoraFile, `{"replyTimeout": "1m"}`)
}

type market struct {
	*Servers
	t *testing.T
}

func open(t *testing.T, w worktest.Workspace) market {
	t.Helper()
	return openWith(t, w, executor.Options{})
}

func openWith(t *testing.T, w worktest.Workspace, options executor.Options) market {
	t.Helper()
	e, err := executor.Open(t.Context(), w.Dir, options)
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return market{New(e, mailbox.New(e, nil), "test", slog.Default()), t}
}

// another is a second server on the same data, which shares no memory with the first.
func (m market) another() market {
	return market{New(m.executor, mailbox.New(m.executor, nil), "test", slog.Default()), m.t}
}

// client is the SDK's own, and holds each result to its tool's output schema.
type client struct {
	t       *testing.T
	session *sdk.ClientSession
	tools   map[string]*sdk.Tool
}

func (m market) connect(agent string) client {
	m.t.Helper()
	session, err := m.Connect(m.t.Context(), "heraklion", agent)
	check(m.t, err)
	m.t.Cleanup(func() { _ = session.Close() })
	c := client{m.t, session, map[string]*sdk.Tool{}}
	for tool, err := range session.Tools(m.t.Context(), nil) {
		check(m.t, err)
		c.tools[tool.Name] = tool
	}
	return c
}

// result is a tool's structured content, or its refusal.
type result struct {
	t     *testing.T
	value any
	text  string
}

// try may be called by any goroutine.
func (c client) try(tool, format string, args ...any) result {
	c.t.Helper()
	arguments := json.RawMessage(fmt.Sprintf(format, args...))
	answer, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Errorf("%s %.200s: %v", tool, arguments, err)
		return result{t: c.t}
	}
	r := result{t: c.t, text: answer.Content[0].(*sdk.TextContent).Text}
	if err := json.Unmarshal([]byte(r.text), &r.value); err != nil {
		c.t.Errorf("%s: %v", r.text, err)
	}
	switch {
	case answer.IsError != (r.at("code") != ""):
		c.t.Errorf("isError is %t for %s", answer.IsError, r.text)
	case answer.IsError && r.at("next") == "":
		c.t.Errorf("no advice in %s", r.text)
	case !answer.IsError:
		if err := conforms(answer.StructuredContent, c.tools[tool].OutputSchema); err != nil {
			c.t.Errorf("%s departs from the schema of %s: %v", r.text, tool, err)
		}
	}
	return r
}

func conforms(content, declared any) error {
	var schema jsonschema.Schema
	var value any
	if err := errors.Join(json.Unmarshal(encode(declared), &schema), json.Unmarshal(encode(content), &value)); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func (c client) call(tool, format string, args ...any) result {
	c.t.Helper()
	r := c.try(tool, format, args...)
	if r.value == nil || r.at("code") != "" {
		c.t.Fatalf("%s is refused: %s", tool, r.text)
	}
	return r
}

// begin makes a call in the background, and returns what waits for its result.
func (c client) begin(tool, format string, args ...any) func() result {
	done := make(chan result, 1)
	go func() { done <- c.try(tool, format, args...) }()
	return func() result { return <-done }
}

func (c client) offer(arguments string) string {
	c.t.Helper()
	return c.call("get_offers", "%s", arguments).at("offers.0.offerId")
}

// at returns the value at a path such as "offers.0.total", or "". A last key of "#" counts a list.
func (r result) at(path string) string {
	value := r.value
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[key]
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else if key == "#" {
			value = len(list)
		}
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// expect takes paths, each followed by its value, or by "~" and a part of it.
func (r result) expect(pairs ...string) result {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got := r.at(pairs[i])
		part, partly := strings.CutPrefix(pairs[i+1], "~")
		if got != pairs[i+1] && (!partly || !strings.Contains(got, part)) {
			r.t.Errorf("%s is %q, want %q, in %.2000s", pairs[i], got, pairs[i+1], r.text)
		}
	}
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
