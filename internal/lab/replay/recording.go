package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agora/agora/executor"
)

// Conversation is a conversation file, both as this version reads it and as plain JSON.
type Conversation struct {
	executor.File
	summary map[string]any
	entries []any
}

// Conversations reads the conversation files of an agora in a workspace, by agent id and, if it has any, period.
func Conversations(dir, agoraName string) (map[string]Conversation, error) {
	folder, all := filepath.Join(dir, "conversations", agoraName), map[string]Conversation{}
	files, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		extension := filepath.Ext(file.Name())
		if !strings.EqualFold(extension, ".json") || file.Name()[0] == '.' {
			continue
		}
		path := filepath.Join(folder, file.Name())
		c, err := readConversation(path)
		if err != nil {
			return nil, fmt.Errorf("%s is not a conversation file: %w", path, err)
		}
		all[keyOf(strings.TrimSuffix(file.Name(), extension), c.Period)] = c
	}
	return all, readPast(dir, all)
}

func readConversation(path string) (c Conversation, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	return parseConversation(data)
}

func parseConversation(data []byte) (c Conversation, err error) {
	if err := json.Unmarshal(data, &c.File); err != nil {
		return c, err
	}
	err = json.Unmarshal(data, &c.summary)
	c.entries, _ = c.summary["conversation"].([]any)
	delete(c.summary, "conversation")
	return c, err
}
