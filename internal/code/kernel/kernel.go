package kernel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/sandbox"
)

const startTimeout = time.Minute

// kernel is one running interpreter. One goroutine at a time may use it.
type kernel struct {
	id      string
	process *sandbox.Process
	// requests are written in the background, since a runner may not be reading.
	requests chan []byte
	// messages is closed once all that the runner wrote has been read.
	messages chan message
	stopped  sync.WaitGroup

	mu     sync.Mutex
	output sandbox.Excerpt
}

func startKernel(ctx context.Context, box sandbox.Sandbox, interpreter Interpreter, folder string) (*kernel, error) {
	k := &kernel{id: rand.Text(), requests: make(chan []byte, 8), messages: make(chan message)}
	mark := "\x1e" + rand.Text()
	itsInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer itsInput.Close()
	output, itsOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	k.process, err = box.Start(sandbox.Command{
		Args: interpreter.Args, Env: slices.Concat(interpreter.Env, []string{"AGORA_MARK=" + mark}),
		Readable: interpreter.Readable,
		Folder:   folder, Input: itsInput, Output: itsOutput,
	})
	_ = itsOutput.Close()
	if err != nil {
		_, _ = input.Close(), output.Close()
		return nil, err
	}
	k.requests <- interpreter.Preamble
	k.stopped.Go(func() { k.write(input) })
	k.stopped.Go(func() { k.read(output, mark) })
	k.stopped.Go(func() { sandbox.EndReading(k.process, output) })
	if err := k.awaitReady(ctx, interpreter.Args[0]); err != nil {
		return nil, err
	}
	return k, nil
}

func (k *kernel) awaitReady(ctx context.Context, program string) error {
	select {
	case _, ready := <-k.messages:
		if ready {
			k.takeOutput()
			return nil
		}
	case <-ctx.Done():
	case <-time.After(startTimeout):
	}
	k.stop()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return agora.Errorf(agora.CodeUnavailable, "%s did not start: %s: %.1000s",
		program, k.ending(), strings.TrimSpace(k.takeOutput()))
}

func (k *kernel) write(input *os.File) {
	defer input.Close()
	for {
		select {
		case request := <-k.requests:
			_, _ = input.Write(request) // a runner that has died is noticed by the end of its output
		case <-k.process.Done():
			return
		}
	}
}

func (k *kernel) read(output *os.File, mark string) {
	defer output.Close()
	defer close(k.messages)
	(&stream{mark: []byte(mark), output: k, receive: func(m message) { k.messages <- m }}).read(output)
	k.process.Kill()
}

// Write takes the runner's output.
func (k *kernel) Write(data []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.output.Write(data)
}

func (k *kernel) takeOutput() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	text := k.output.String()
	k.output = sandbox.Excerpt{}
	return text
}

// send begins a new line, since an interrupted runner may have read part of the last.
func (k *kernel) send(request any) error {
	line, err := json.Marshal(request)
	if err != nil {
		return err
	}
	select {
	case k.requests <- slices.Concat([]byte("\n"), line, []byte("\n")):
	default:
		k.process.Kill() // it makes calls and reads no reply
	}
	return nil
}

func (k *kernel) alive() bool {
	select {
	case <-k.process.Done():
		return false
	default:
		return true
	}
}

// stop returns once the kernel and its goroutines have ended.
func (k *kernel) stop() {
	k.process.Kill()
	for range k.messages {
		continue
	}
	k.stopped.Wait()
}

func (k *kernel) ending() string {
	exit := k.process.Wait()
	if exit.Limit != "" {
		return "it passed " + exit.Limit
	}
	return fmt.Sprintf("it ended with status %d", exit.Code)
}
