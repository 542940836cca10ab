package lab

import (
	"context"
	"math"
	"sync"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/llm"
)

// never is a round that no run reaches.
const never = math.MaxInt

// roundCounter counts the rounds of a run that is played from its record, and halts it after a given one.
type roundCounter struct {
	// onlyWithModels leaves the rounds in which no model was called out of counted.
	onlyWithModels bool
	// lastCounted is the value of counted at which the run halts.
	lastCounted int

	mu sync.Mutex
	// committed counts all rounds, and counted those that a user would.
	committed, counted int
	modelCalled        bool
	// lastCommitted is the value of committed at which the current stage ends.
	lastCommitted int
	halt          func()
}

// beginStage has halt called when the market would go beyond a number of committed rounds, or beyond lastCounted.
func (c *roundCounter) beginStage(lastCommitted int, halt func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastCommitted, c.halt = lastCommitted, halt
}

// haltIfDue reports whether it has halted the run. The caller holds the lock.
func (c *roundCounter) haltIfDue() bool {
	due := c.committed >= c.lastCommitted || c.counted >= c.lastCounted
	if due {
		c.halt()
	}
	return due
}

// mayCommit is the scheduler's round gate.
func (c *roundCounter) mayCommit() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.haltIfDue() {
		return false
	}
	c.committed++
	if c.modelCalled || !c.onlyWithModels {
		c.counted++
	}
	c.modelCalled = false
	return true
}

// intercept gives no reply to a call of the round that is halted, since a reply can run a tool before any commit.
func (c *roundCounter) intercept(
	ctx context.Context, _ executor.ModelCall, next func(context.Context) (llm.Result, error),
) (llm.Result, error) {
	c.mu.Lock()
	halted := c.haltIfDue()
	c.modelCalled = !halted
	c.mu.Unlock()
	if halted {
		<-ctx.Done()
		return llm.Result{}, ctx.Err()
	}
	return next(ctx)
}

// rounds returns how many rounds were committed, and how many of those count.
func (c *roundCounter) rounds() (committed, counted int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.committed, c.counted
}
