package sequence

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/wording"
)

// originSuffix names the file, beside a script or a prompt, that says what it was generated for.
const originSuffix = ".origin"

// Shelf keeps concurrent sequences from writing the same script twice. The zero value is ready.
type Shelf struct {
	locks    keyed.Mutex
	failures sync.Map // recentFailure by script
}

// source is what a script or a prompt is generated for.
type source struct {
	Instruction  string `json:"instruction"`
	Inputs       int    `json:"inputs"`
	WithThinking bool   `json:"with_thinking,omitempty"`
	IsRelation   bool   `json:"is_relation_output,omitempty"`
}

// origin tells a generated file from an edited one, and both from one that a person has written.
type origin struct {
	source
	SHA256   string `json:"sha256"`
	Thinking string `json:"thinking,omitempty"`
}

// stored is a script or a prompt.
type stored struct{ text, thinking string }

// checksum ignores what an editor may do unasked.
func (s stored) checksum() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(s.text))))
}

// place is a file in a folder that no path or link can leave.
type place struct {
	Folder
	name string
}

func (p place) key() string { return strings.ToLower(p.Dir + "/" + p.name) }

// readText reads as an instruction's file is read: in any usual encoding, and within a limit.
func readText(ctx context.Context, folder fs.FS, name string) (string, error) {
	return agent.Instruction{File: name, InjectState: new(false)}.Resolve(ctx, agent.State{Folder: folder})
}

// load returns no text if the file is missing, blank, or was generated for another source and never edited.
func (p place) load(ctx context.Context, wanted source) (s stored, err error) {
	s.text, err = readText(ctx, p.FS, p.name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(s.text) == "" {
		return stored{}, nil
	} else if err != nil {
		return s, failure("%s cannot be read: %v", p.name, wording.Cause(err))
	}
	var from origin
	text, err := readText(ctx, p.FS, p.name+originSuffix)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err != nil || json.Unmarshal([]byte(text), &from) != nil:
		return s, failure("%s%s is damaged: remove it to use %[1]s as it is", p.name, originSuffix)
	case from.source == wanted || from.Instruction == wanted.Instruction && from.SHA256 != s.checksum():
		return stored{s.text, from.Thinking}, nil
	case from.SHA256 != s.checksum():
		return s, failure("%s was made for another instruction, and has been edited since: "+
			"remove it to have a new one written, or remove %[1]s%s to use it as it is", p.name, originSuffix)
	}
	return stored{}, nil
}

// isFor reports whether the file was generated for an instruction.
func (p place) isFor(ctx context.Context, instruction string) bool {
	var from origin
	text, err := readText(ctx, p.FS, p.name+originSuffix)
	return err == nil && json.Unmarshal([]byte(text), &from) == nil && from.Instruction == instruction
}
