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
	"github.com/agora/agora/internal/atomicfile"
)

// PastFile is in a run's folder, and has a line for each conversation of the periods before the last.
const PastFile = "periods.jsonl"

// WritePast replaces that file, unless there is nothing to put into it.
func WritePast(dir string, files []executor.File) error {
	if len(files) == 0 {
		return nil
	}
	return atomicfile.Replace(filepath.Join(dir, PastFile), func(draft *os.File) error {
		buffer := bufio.NewWriter(draft)
		lines := json.NewEncoder(buffer)
		for _, file := range files {
			if err := lines.Encode(file); err != nil {
				return err
			}
		}
		return buffer.Flush()
	})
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
