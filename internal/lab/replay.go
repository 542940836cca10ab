package lab

import (
	"context"
	"errors"
	"os"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
)

// Verdict is what a replay found.
type Verdict struct {
	Same bool `json:"same"`
	// Conversations, Entries and Calls count what was recorded.
	Conversations int `json:"conversations"`
	Entries       int `json:"entries"`
	Calls         int `json:"calls"`
	// Rounds counts as a fork does. A run with outside agents has none.
	Rounds int `json:"rounds,omitempty"`
	// TimesIgnored says that the agora runs in real time.
	TimesIgnored bool               `json:"timesIgnored,omitempty"`
	Difference   *replay.Difference `json:"difference,omitempty"`
	// PromptDifference is the first place where a run that is otherwise the same has a prompt in other words.
	PromptDifference *replay.Difference `json:"promptDifference,omitempty"`
}

// Replay repeats the run in a scratch folder, with its recorded replies in place
// of models. It changes nothing in the run's folder. Of host, it takes the tools and the logger.
func (r *Run) Replay(ctx context.Context, host executor.Options) (v Verdict, err error) {
	rec, err := r.readRecord()
	if err != nil {
		return v, err
	}
	scratch, err := os.MkdirTemp("", "agora-replay-")
	if err != nil {
		return v, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	p := rec.playbackIn(scratch, host, never)
	if _, _, err := p.play(ctx); err != nil {
		return v, err
	}
	recorded := rec.conversations
	replayed, err := replay.Conversations(scratch, r.Agora)
	if err != nil {
		return v, err
	}
	v.Conversations, v.TimesIgnored = len(recorded), rec.inRealTime
	_, v.Rounds = p.counter.rounds()
	for _, c := range recorded {
		v.Entries += len(c.Conversation)
		v.Calls += c.Calls
	}
	v.Difference = replay.Comparison{IgnoreTimes: v.TimesIgnored, IgnorePrompts: true}.First(recorded, replayed)
	v.Same = v.Difference == nil
	if v.Same {
		v.PromptDifference = replay.Comparison{IgnoreTimes: v.TimesIgnored}.First(recorded, replayed)
	}
	return v, nil
}
