package replay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

// PastFile is in a run's folder, and has a line for each conversation of the periods before the last.
const PastFile = "periods.jsonl"

// WritePast replaces that file, unless there is nothing to put into it.
func WritePast(dir string, files []executor.File) error {
	if len(files) == 0 {
		return nil
	}
	path := filepath.Join(dir, PastFile)
	draft, err := os.Create(path + ".tmp")
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(draft)
	lines := json.NewEncoder(buffer)
	for i := 0; i < len(files) && err == nil; i++ {
		err = lines.Encode(files[i])
	}
	if err := errors.Join(err, buffer.Flush(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// readPast adds the conversations of earlier periods.
func readPast(dir string, all map[string]Conversation) error {
	path := filepath.Join(dir, PastFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		c, err := parseConversation(line)
		if err != nil {
			return fmt.Errorf("%s:%d is damaged: %w", path, number, err)
		}
		all[keyOf(c.Agent, c.Period)] = c
	}
	return err
}

func keyOf(agent string, period int) string {
	if period == 0 {
		return agora.ID(agent)
	}
	return fmt.Sprintf("%05d/%s", period, agora.ID(agent))
}
