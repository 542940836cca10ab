//go:build unix

package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/llmtest"
)

// keyVariable gives each server an API key, by which the model tells them apart.
const keyVariable = "SLOW_MODEL_KEY"

// slowModel shops for a crowd, and answers a call only when the test lets it. That keeps
// work in flight for as long as the test needs, on a machine of any speed.
type slowModel struct {
	t       *testing.T
	url     string
	permits chan struct{}
	// hurry has every call answered at once from then on.
	hurry    func()
	hurried  chan struct{}
	answered atomic.Int64

	mu      sync.Mutex
	waiting map[*modelCall]bool
}

// modelCall is a call in flight. An action that is sent to reply answers it, or "" for the model's own.
type modelCall struct {
	key, buyer string
	reply      chan string
}

func newSlowModel(t *testing.T) *slowModel {
	m := &slowModel{t: t, permits: make(chan struct{}), hurried: make(chan struct{}), waiting: map[*modelCall]bool{}}
	m.hurry = sync.OnceFunc(func() { close(m.hurried) })
	m.url = llmtest.OpenAI(t, m.respond).URL
	return m
}

func (m *slowModel) configuration() string {
	return fmt.Sprintf(`{"slow": {"provider": "openai", "model": "slow", "baseUrl": %q, "apiKeyEnv": %q}}`,
		m.url, keyVariable)
}

var buyerName = regexp.MustCompile(`\bb\d{3}\b`)

func (m *slowModel) respond(r llmtest.Request) llmtest.Reply {
	call := &modelCall{
		strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), buyerName.FindString(r.Prompt), make(chan string, 1),
	}
	m.mu.Lock()
	m.waiting[call] = true
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.waiting, call)
	}()
	var action string
	select {
	case action = <-call.reply:
	case <-m.permits:
	case <-m.hurried:
	case <-r.Context.Done():
		return llmtest.Reply{}
	}
	m.answered.Add(1)
	return llmtest.Reply{
		Content: `{"actions": [` + cmp.Or(action, nextAction(r.Prompt)) + `]}`, PromptTokens: 400, ResponseTokens: 20,
	}
}

// calls returns those in flight from the servers with some keys, or from all.
func (m *slowModel) calls(keys ...string) []*modelCall {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(m.waiting)), func(c *modelCall) bool {
		return len(keys) > 0 && !slices.Contains(keys, c.key)
	})
}

// answer lets that many calls through, and waits for them to come.
func (m *slowModel) answer(calls int) {
	m.t.Helper()
	for range calls {
		select {
		case m.permits <- struct{}{}:
		case <-time.After(patience):
			m.t.Fatal("nothing calls the model")
		}
	}
}

// awaitNoCalls waits until the calls of a server that has ended are gone.
func (m *slowModel) awaitNoCalls(keys ...string) {
	m.t.Helper()
	for overdue := time.Now().Add(patience); len(m.calls(keys...)) > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(overdue) {
			m.t.Fatal("the model is still being called")
		}
	}
}

var openOffer = regexp.MustCompile(`(?m)^- (o\d+): .*$`)

// nextAction asks for each item once, and tries each offer once, even one that is over budget.
func nextAction(prompt string) string {
	for _, offer := range openOffer.FindAllStringSubmatch(prompt, -1) {
		if !strings.Contains(offer[0], "serves no open goal") && !strings.Contains(prompt, " offer "+offer[1]+"\n") {
			return fmt.Sprintf(`{"action": "BUY", "offerId": %q}`, offer[1])
		}
	}
	for _, item := range fairItems {
		if offered, asked := `× "`+item+`"`,
			`You: QUERY to * "`+item; !strings.Contains(prompt, offered) && !strings.Contains(prompt, asked) {
			return fmt.Sprintf(`{"action": "QUERY", "targetAgent": "*", "topic": %q}`, item)
		}
	}
	return `{"action": "LEAVE"}`
}
