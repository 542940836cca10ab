package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/agora/agora/executor"
)

// watchHangUps keeps SIGHUP from ending the program. Signals that come before the last was seen to count as one.
func watchHangUps() (hangUps <-chan os.Signal, stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	return signals, func() { signal.Stop(signals) }
}

// reloadOn reads the configuration again at each signal, until ctx ends. The executor logs what comes of that.
func reloadOn(ctx context.Context, in *invocation, e *executor.Executor, signals <-chan os.Signal) {
	for {
		select {
		case <-signals:
		case <-ctx.Done():
			return
		}
		if _, err := e.Reload(ctx); err != nil && ctx.Err() == nil {
			in.log.Error("reloading failed", "error", err)
		}
	}
}
