package main

import (
	"context"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/agora/agora/internal/edge/transcript"
)

// showSlowCalls tells of model calls on standard error, so that standard output stays the same however long they take.
func (in *invocation) showSlowCalls() (progress *transcript.Progress, stop func()) {
	var columns int
	if file, isFile := in.err.(*os.File); isFile {
		columns, _, _ = term.GetSize(int(file.Fd())) // which fails off a terminal
	}
	progress = transcript.NewProgress(in.err, max(columns, 0))
	ctx, cancel := context.WithCancel(in.ctx)
	var showing sync.WaitGroup
	showing.Go(func() { progress.Show(ctx) })
	return progress, func() {
		cancel()
		showing.Wait()
	}
}
