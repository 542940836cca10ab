// Package replay records what models reply during a run, plays that back in
// their place, and compares the conversations that result.
package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/llm"
)

// TapeFile is the tape in a run's folder.
const TapeFile = "replies.jsonl"

// ErrNotCalled marks a call that never reached its model, and so is not recorded.
var ErrNotCalled = think.ErrNotCalled

// place names a call alike in every run with the same seed and replies.
type place struct {
	// Pass counts how often paused buyers had been asked to go on.
	Pass int    `json:"pass"`
	Job  string `json:"job,omitempty"`
	Call int    `json:"call,omitempty"`
}

// line is a reply or an error. With neither, it begins a pass.
type line struct {
	place
	Agent string `json:"agent,omitempty"`
	// Request is a digest of the model's name and what it was asked.
	Request string      `json:"request,omitempty"`
	Reply   *llm.Result `json:"reply,omitempty"`
	Fault   string      `json:"fault,omitempty"`
}

// Totals count all that a tape holds, also the calls that were made again.
type Totals struct {
	Tokens, LargestCall, Faults int
}

// Tape is the model calls of one run. It is safe for concurrent use.
type Tape struct {
	path string
	// lines are the calls that the file had when it was opened. No place comes twice within one opening.
	lines map[place]line
	// writing is held by the one caller that writes a batch.
	writing sync.Mutex
	// underWay counts the calls that wait for their model.
	underWay atomic.Int64

	mu     sync.Mutex
	size   int64 // of the whole lines
	pass   int
	calls  map[string]int // by job, in this pass and process
	totals Totals
	// waiting gathers lines while others are being synced.
	waiting *batch
}

// Open reads the tape in a run's folder. A missing one is empty.
func Open(dir string) (*Tape, error) {
	t := &Tape{path: filepath.Join(dir, TapeFile), lines: map[place]line{}, calls: map[string]int{}}
	data, err := os.ReadFile(t.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	number := 0
	for text := range bytes.Lines(data) {
		var l line
		number++
		if !bytes.HasSuffix(text, []byte("\n")) {
			break // a crash cut it short, before anything acted on it
		} else if err := json.Unmarshal(text, &l); err != nil {
			return nil, fmt.Errorf("%s:%d is damaged: %w", t.path, number, err)
		}
		t.count(l, len(text))
		if l.Reply != nil || l.Fault != "" {
			t.lines[l.place] = l
		}
	}
	return t, nil
}

func (t *Tape) count(l line, size int) {
	t.size, t.pass = t.size+int64(size), max(t.pass, l.Pass)
	switch {
	case l.Reply != nil:
		tokens := l.Reply.PromptTokens + l.Reply.ResponseTokens
		t.totals.Tokens, t.totals.LargestCall = t.totals.Tokens+tokens, max(t.totals.LargestCall, tokens)
	case l.Fault != "":
		t.totals.Faults++
	}
}

// Totals returns the totals so far.
func (t *Tape) Totals() Totals {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.totals
}

// HasCalls reports whether any model was called before the tape was opened.
func (t *Tape) HasCalls() bool { return len(t.lines) > 0 }

// Passes returns the first pass and those that had calls then, in order.
func (t *Tape) Passes() []int {
	passes := []int{0}
	for at := range t.lines {
		passes = append(passes, at.Pass)
	}
	slices.Sort(passes)
	return slices.Compact(passes)
}

// Wind goes to the start of a pass. No call may be under way.
func (t *Tape) Wind(pass int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pass, t.calls = pass, map[string]int{}
}

// BeginPass records that paused buyers are asked to go on. No call may be under way.
func (t *Tape) BeginPass() error { return t.BeginPassAt(t.pass + 1) }

// BeginPassAt is BeginPass for a copy of another tape, whose numbers it keeps.
func (t *Tape) BeginPassAt(pass int) error {
	t.Wind(pass)
	return t.add(line{place: place{Pass: pass}})
}

// next returns the place of a job's next call, and what was recorded there.
func (t *Tape) next(job string) (place, line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls[job]++
	at := place{t.pass, job, t.calls[job]}
	return at, t.lines[at]
}

// Record is an executor.Interceptor. A reply that came before an interruption is not paid for again.
func (t *Tape) Record(
	ctx context.Context, call executor.ModelCall, next func(context.Context) (llm.Result, error),
) (llm.Result, error) {
	request, err := json.Marshal([]any{call.Model, call.Request})
	if err != nil {
		return llm.Result{}, err
	}
	at, earlier := t.next(call.Job)
	l := line{place: at, Agent: call.Agent, Request: fmt.Sprintf("%.8x", sha256.Sum256(request))}
	if earlier.Reply != nil && earlier.Request == l.Request {
		return *earlier.Reply, nil
	}
	reply, err := t.call(ctx, next)
	switch {
	case err == nil:
		l.Reply = &reply
	case ctx.Err() != nil || errors.Is(err, ErrNotCalled):
		return reply, err
	default:
		l.Fault = err.Error()
	}
	return reply, errors.Join(err, t.add(l))
}

func (t *Tape) call(ctx context.Context, next func(context.Context) (llm.Result, error)) (llm.Result, error) {
	t.underWay.Add(1)
	defer t.underWay.Add(-1)
	return next(ctx)
}

// Play is an executor.Interceptor that calls no model. It replies even if the
// request has changed, which the comparison of the conversations then shows.
func (t *Tape) Play(
	_ context.Context, call executor.ModelCall, _ func(context.Context) (llm.Result, error),
) (llm.Result, error) {
	switch _, recorded := t.next(call.Job); {
	case recorded.Reply != nil:
		return *recorded.Reply, nil
	case recorded.Fault != "":
		return llm.Result{}, errors.New(recorded.Fault)
	}
	return llm.Result{}, fmt.Errorf("%w: %s has no reply to this call", ErrNotCalled, TapeFile)
}
