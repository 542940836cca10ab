package scheduler

import "context"

type roundGateKey struct{}

// WithRoundGate returns a context for making a scheduler in lockstep, which then calls mayCommit before it commits each
// round. No job is at work meanwhile. After false, the market stays as it is until the scheduler closes, and the
// round's jobs are done again when it is next opened.
func WithRoundGate(ctx context.Context, mayCommit func() bool) context.Context {
	return context.WithValue(ctx, roundGateKey{}, mayCommit)
}

func (l *lockstep) applyThroughGate(round []*parkedWrite) {
	background := l.market.scheduler.background
	mayCommit, gated := background.Value(roundGateKey{}).(func() bool)
	if gated && !mayCommit() {
		<-background.Done()
	}
	l.apply(round)
}
