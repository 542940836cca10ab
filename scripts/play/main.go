// Command play has a real model play an agora several times, and prints how it
// did. It exits with 1 if the market broke a promise or a run could not be played.
//
//	go run ./scripts/play -provider ollama -model smollm3
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/agora/agora/llm"
)

type settings struct {
	dir, agora, out string
	runs, steps     int
	seed            int64
	model           llm.Config
}

func readFlags() (s settings) {
	flag.StringVar(&s.dir, "dir", ".", "the workspace whose configurations are played")
	flag.StringVar(&s.agora, "agora", "heraklion", "the agora to play")
	flag.StringVar(&s.out, "out", "", "the folder that keeps each run's workspace (default: a new temporary one)")
	flag.IntVar(&s.runs, "runs", 10, "how often to play")
	flag.IntVar(&s.steps, "steps", 12, "the plans after which a buyer is stopped")
	flag.Int64Var(&s.seed, "seed", 1, "the first run's seed; each further run takes the next")
	flag.StringVar(&s.model.Provider, "provider", "ollama",
		"openai (also for compatible servers), anthropic, ollama or gemini")
	flag.StringVar(&s.model.Model, "model", "smollm3", "the provider's name for the buyers' model")
	flag.StringVar(&s.model.BaseURL, "base-url", "", "where the model is served (default: the provider's own URL)")
	flag.StringVar(&s.model.APIKeyEnv, "api-key-env", "", "the environment variable that holds its key")
	flag.StringVar((*string)(&s.model.ReplyMode), "reply-mode", "schema", "tools, schema or text")
	s.model.Temperature = flag.Float64("temperature", 0.3, "above 0, so that the runs differ")
	flag.Parse()
	return s
}

func main() {
	if err := run(readFlags()); err != nil {
		fmt.Fprintln(os.Stderr, "play:", err)
		os.Exit(1)
	}
}

func run(s settings) (err error) {
	if s.runs < 1 || s.steps < 1 {
		return errors.New("-runs and -steps must be at least 1")
	}
	if err := s.model.Validate(); err != nil {
		return err
	}
	if s.out == "" {
		s.out, err = os.MkdirTemp("", "agora-play-")
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "The runs are kept in %s.\n", s.out)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	var all tally
	for i := 0; i < s.runs && err == nil; i++ {
		var missions []mission
		missions, err = s.play(ctx, s.seed+int64(i))
		for _, m := range missions {
			fmt.Println(m)
			all.add(m)
		}
	}
	fmt.Print(all)
	if all.broken > 0 {
		err = errors.Join(err, errors.New("a promise was broken"))
	}
	return err
}
