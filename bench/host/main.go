// Command host runs all buyers of an agora, as a Go program that embeds Agora would.
//
//	host WORKSPACE AGORA
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/profiling"
)

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, workspace, agoraName string) error {
	defer profiling.Start()()
	e, err := executor.Open(ctx, workspace, executor.Options{})
	if err != nil {
		return err
	}
	_, err = e.RunAll(ctx, agoraName)
	return errors.Join(err, e.Close())
}
