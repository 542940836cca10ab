package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
)

const confirmPrompt = `Shop for this? Answer yes or no, or correct it in one line of JSON, as in {"goals": ["bread"]}.`

// confirmer asks on standard error and reads standard input. Its end counts as no.
func (in *invocation) confirmer() lab.Confirmer {
	input := bufio.NewReader(os.Stdin)
	return func(buyer executor.Summary, confirm func([]byte) error) error {
		transcript.ShowReading(in.err, buyer)
		for {
			in.note(confirmPrompt)
			line, err := in.readLine(input)
			switch word := strings.ToLower(line); {
			case word == "y" || word == "yes":
				err = confirm(nil)
			case strings.HasPrefix(line, "{"):
				err = confirm([]byte(line))
			case word == "n" || word == "no" || errors.Is(err, io.EOF):
				return nil
			case err == nil:
				continue
			}
			if agora.CodeOf(err) != agora.CodeInvalid {
				return err
			}
			in.note("%s", transcript.Printable(err.Error()))
		}
	}
}

// readLine gives up when the command is interrupted, which a read of a terminal does not.
func (in *invocation) readLine(input *bufio.Reader) (string, error) {
	type result struct {
		line string
		err  error
	}
	read := make(chan result, 1)
	go func() {
		line, err := input.ReadString('\n')
		read <- result{strings.TrimSpace(line), err}
	}()
	select {
	case r := <-read:
		return r.line, r.err
	case <-in.ctx.Done():
		return "", in.ctx.Err()
	}
}
