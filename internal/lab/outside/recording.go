package outside

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/internal/runtime/scheduler"
)

// RecordingFile has a line for each step of a run.
const RecordingFile = "messages.jsonl"

// step is a scheduler.Step as it is recorded.
type step struct {
	At time.Time `json:"at"`
	// Work says that the hosted agents have worked since the step before.
	Work   bool    `json:"work,omitempty"`
	Start  bool    `json:"start,omitempty"`
	Round  bool    `json:"round,omitempty"`
	Inputs []input `json:"inputs,omitempty"`

	EndPeriod bool `json:"endPeriod,omitempty"`
}

// input keeps a message byte for byte, since the market's answer to a malformed one must come again too.
type input struct {
	Agent   string `json:"agent"`
	Message string `json:"message,omitempty"`
	// Bytes is for a message that is not UTF-8.
	Bytes  []byte `json:"bytes,omitempty"`
	HTTP   bool   `json:"http,omitempty"`
	Online *bool  `json:"online,omitempty"`
	Pause  string `json:"pause,omitempty"`
}

func recorded(s scheduler.Step, worked bool) step {
	line := step{At: s.At, Work: worked, Start: s.Start, Round: s.Writes, EndPeriod: s.EndPeriod}
	for _, in := range s.Inputs {
		kept := input{Agent: in.Agent, Message: string(in.Message), HTTP: in.Waits, Online: in.Online, Pause: in.Pause}
		if !utf8.Valid(in.Message) {
			kept.Message, kept.Bytes = "", in.Message
		}
		line.Inputs = append(line.Inputs, kept)
	}
	return line
}

func (line step) restored() scheduler.Step {
	s := scheduler.Step{At: line.At, Start: line.Start, Writes: line.Round, EndPeriod: line.EndPeriod}
	for _, in := range line.Inputs {
		s.Inputs = append(s.Inputs, &scheduler.Input{
			Agent: in.Agent, Message: append(in.Bytes, in.Message...), Waits: in.HTTP, Online: in.Online, Pause: in.Pause,
		})
	}
	return s
}

// recorder syncs only at its end, since a run that is cut short is not taken up again.
type recorder struct {
	file   *os.File
	buffer *bufio.Writer
}

func newRecorder(dir string) (*recorder, error) {
	file, err := os.Create(filepath.Join(dir, RecordingFile))
	if err != nil {
		return nil, err
	}
	return &recorder{file, bufio.NewWriter(file)}, nil
}

func (r *recorder) add(line step) error { return json.NewEncoder(r.buffer).Encode(line) }

func (r *recorder) close() error { return errors.Join(r.buffer.Flush(), r.file.Sync(), r.file.Close()) }

// Replay takes the steps that are recorded in a run's folder. It starts no agent.
func Replay(ctx context.Context, dir string, stepper *scheduler.Stepper) error {
	file, err := os.Open(filepath.Join(dir, RecordingFile))
	if err != nil {
		return err
	}
	defer file.Close()
	lines := json.NewDecoder(file)
	for number := 1; ; number++ {
		var line step
		err := lines.Decode(&line)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s:%d is damaged: %w", file.Name(), number, err)
		}
		if err := take(ctx, stepper, line); err != nil {
			return fmt.Errorf("%s:%d: %w", file.Name(), number, err)
		}
	}
}

func take(ctx context.Context, stepper *scheduler.Stepper, line step) error {
	if line.Work {
		if err := stepper.Work(ctx); err != nil {
			return err
		}
	}
	return errors.Join(stepper.Commit(ctx, line.restored()), ctx.Err())
}
