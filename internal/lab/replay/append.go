package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// batch is lines that share one sync.
type batch struct {
	lines []line
	sizes []int
	data  []byte
	err   error
}

// add has a line on disk before the market can act on it.
func (t *Tape) add(l line) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	b := t.join(l, append(data, '\n'))
	t.writing.Lock()
	defer t.writing.Unlock()
	if t.detach(b) {
		b.err = t.write(b)
	}
	return b.err
}

func (t *Tape) join(l line, data []byte) *batch {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting == nil {
		t.waiting = new(batch)
	}
	b := t.waiting
	b.lines, b.sizes, b.data = append(b.lines, l), append(b.sizes, len(data)), append(b.data, data...)
	return b
}

// detach closes a batch to more lines, and returns false if another caller has written it.
func (t *Tape) detach(b *batch) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting != b {
		return false
	}
	t.waiting = nil
	return true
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
		t.take(l, b.sizes[i])
	}
	return nil
}
