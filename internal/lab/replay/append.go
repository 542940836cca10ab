package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

// longestGathering is how long a line waits for those of other calls under way, since a sync costs more than a step.
const longestGathering = 10 * time.Millisecond

// batch is lines that share one sync.
type batch struct {
	lines []line
	sizes []int
	data  []byte
	// complete has a value once no call is under way that could add a line.
	complete chan struct{}
	// written is closed once err is set.
	written chan struct{}
	err     error
}

// add has a line on disk before the market can act on it. The first to join a batch writes it.
func (t *Tape) add(l line) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	b, first := t.join(l, append(data, '\n'))
	if first {
		t.flush(b)
	}
	<-b.written
	return b.err
}

func (t *Tape) join(l line, data []byte) (b *batch, first bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first = t.waiting == nil
	if first {
		t.waiting = &batch{complete: make(chan struct{}, 1), written: make(chan struct{})}
	}
	b = t.waiting
	b.lines, b.sizes, b.data = append(b.lines, l), append(b.sizes, len(data)), append(b.data, data...)
	if t.underWay.Load() == 0 && len(b.complete) == 0 {
		b.complete <- struct{}{}
	}
	return b, first
}

func (t *Tape) flush(b *batch) {
	select {
	case <-b.complete:
	case <-time.After(longestGathering):
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	t.mu.Lock()
	t.waiting = nil
	t.mu.Unlock()
	b.err = t.write(b)
	close(b.written)
}

func (t *Tape) write(b *batch) error {
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteAt(b.data, t.size)
		err = errors.Join(err, file.Truncate(t.size+int64(len(b.data))), file.Sync(), file.Close())
	}
	if err != nil {
		return fmt.Errorf("recording a model's reply: %w", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, l := range b.lines {
		t.count(l, b.sizes[i])
	}
	return nil
}
