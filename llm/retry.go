package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstWait      = 250 * time.Millisecond
	longestBackoff = 8 * time.Second
	// longestRetryAfter is where waiting inside a call ends: beyond it, the caller had better know.
	longestRetryAfter = time.Minute
)

// ask repeats a question until it is answered or that cannot help.
func (m *Model) ask(ctx context.Context, q question, retries int) (Result, error) {
	env, err := readEnvironment(m.config)
	if err != nil {
		return Result{}, m.errorf("%w", err)
	}
	attempts := newAttempts(q, retries)
	for m.acquire(ctx) {
		attempts.learn(feature(m.refused.Load()))
		attempts.recompose()
		answer, failed := generate(ctx, m.transport, attempts.question, env)
		if failed == nil {
			m.release()
			// Only a success shows that the refusals were understood rightly.
			m.refused.Or(uint32(attempts.question.refused))
			answer.Repairs, answer.Fallback = append(attempts.repairs, answer.Repairs...), attempts.fallback
			answer.Warning = m.truncation.check(attempts.question, answer.tokensRead)
			return env.redactResult(answer.Result), nil
		}
		wait, again := attempts.next(failed)
		if !again && ctx.Err() == nil {
			m.release()
			return Result{}, m.errorf("%s", attempts.explain(failed, env))
		}
		m.releaseAndWait(ctx, wait, failed)
	}
	return Result{}, m.errorf("%w", ctx.Err())
}

// acquire takes a place among the calls in flight, unless ctx ends first.
func (m *Model) acquire(ctx context.Context) bool {
	if ctx.Err() != nil {
		return false
	}
	select {
	case m.slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (m *Model) release() { <-m.slots }

// releaseAndWait keeps its place during a rate limit, or the whole queue would run into that limit too.
func (m *Model) releaseAndWait(ctx context.Context, wait time.Duration, f *failure) {
	if f.status == http.StatusTooManyRequests {
		defer m.release()
	} else {
		m.release()
	}
	if wait > 0 {
		m.sleep(ctx, wait)
	}
}

// attempts decides what follows each failure of one call.
type attempts struct {
	question    question
	fallback    ReplyMode // the mode in use, once that is not the configured one
	failed      int
	retriesLeft int
	backoff     backoff.ExponentialBackOff
	repairs     []string
}

func newAttempts(q question, retries int) *attempts {
	return &attempts{question: q, retriesLeft: retries, backoff: backoff.ExponentialBackOff{
		InitialInterval: firstWait, Multiplier: 2, MaxInterval: longestBackoff, RandomizationFactor: 0.25,
	}}
}

// learn takes in what other calls have found, also while this one was queued.
func (a *attempts) learn(refused feature) {
	if !a.question.keepMode {
		a.question.refused |= refused
	}
}

// recompose fits the request to the reply mode, whenever a refusal has changed that.
func (a *attempts) recompose() {
	q := &a.question
	if q.Reply == nil || q.mode() == cmp.Or(a.fallback, q.config.ReplyMode) {
		return
	}
	a.fallback = q.mode()
	if recompose := q.Recompose; recompose != nil {
		q.Request = recompose(a.fallback)
		q.Recompose = recompose
	}
}

func (a *attempts) next(f *failure) (wait time.Duration, again bool) {
	a.failed++
	if r, found := findRefusal(a.question, f); found {
		return 0, a.workAround(r)
	}
	if !f.passing() || a.retriesLeft == 0 || f.retryAfter > longestRetryAfter {
		return 0, false
	}
	a.retriesLeft--
	return max(a.backoff.NextBackOff(), f.retryAfter), true
}

// workAround cannot loop: a feature, once refused, is no longer in use.
func (a *attempts) workAround(r refusal) bool {
	if a.question.keepMode && r.feature&(featureTools|featureSchema) != 0 {
		return false
	}
	a.question.refused |= r.feature
	a.repairs = append(a.repairs, r.note)
	return true
}

func (a *attempts) explain(f *failure, env environment) string {
	text := f.cause
	if f.detail != "" {
		text += fmt.Sprintf(" (%s)", excerpt(env.redactError(f.detail)))
	}
	if a.failed > 1 {
		text += fmt.Sprintf(" after %d attempts", a.failed)
	}
	return text + "; " + advice(a.question, f)
}
